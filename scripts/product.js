// Copies a built clone with the packages that it runs on, and with ONNX Runtime for this platform alone.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const OWN_FILES = ['package.json', 'LICENSE', 'dist', 'examples'];
const LEFT_OUT_FILES = [
  /\.(map|[cm]?ts)$/,
  /(readme|changelog)[^/]*$/i,
  new RegExp(`onnxruntime-node/bin/[^/]+/(?!${process.platform}(/${process.arch}|$))`),
  /onnxruntime-node\/bin\/.*providers_/,
  /@tensorflow\/[^/]+\/dist\/(?!.*\.node\.js$)/,
  /@huggingface\/transformers\/(src|types|dist\/(?!transformers\.node\.mjs$))/,
];

export function copyInto(folder, path, to = path) {
  const from = path.startsWith('/') ? path : join(ROOT, path);
  cpSync(from, join(folder, to), {
    recursive: true,
    dereference: true,
    // The lock file lists nested packages too, and says which of them are needed.
    filter(file) {
      const name = relative(ROOT, file).replaceAll('\\', '/');
      return !relative(from, file).includes('node_modules') && !LEFT_OUT_FILES.some((sign) => sign.test(name));
    },
  });
}

export function copyProduct(folder, leftOutPackages) {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  for (const path of OWN_FILES) copyInto(folder, path);
  for (const [path, { dev, peer }] of Object.entries(packages))
    if (path && !dev && !peer && !/onnxruntime-web|@types\//.test(path) && !leftOutPackages?.test(path))
      if (existsSync(join(ROOT, path))) copyInto(folder, path);
}
