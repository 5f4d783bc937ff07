// Packs a built clone for a Linux x64 machine that has a GPU's driver but no network and no Node: pack-gpu.js [ARCHIVE].
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const NAME = 'bettiscope-gpu';
const archive = resolve(process.argv[2] ?? `${NAME}.tar.xz`);
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const OWN_FILES = ['package.json', 'LICENSE', 'dist', 'examples', 'bench/gpu', 'bench/target.js'];
/** Only the detectors' sentence encoder needs Transformers.js, which would bring a second runtime and an image library. */
const LEFT_OUT_PACKAGES = /@huggingface\/transformers|onnxruntime-web|sharp|@img\/|@types\//;
const LEFT_OUT_FILES = [
  /\.(map|[cm]?ts)$/,
  /(readme|changelog)[^/]*$/i,
  /onnxruntime-node\/bin\/[^/]+\/(darwin|win32|linux\/arm64|.*providers_)/,
  /@tensorflow\/[^/]+\/dist\/(?!.*\.node\.js$)/,
];
/** NVIDIA's Vulkan driver does not start without the loader of EGL. */
const LIBRARIES = { 'libvulkan.so.1': 'libvulkan1', 'libEGL.so.1': 'libegl1', 'libGLdispatch.so.0': 'libglvnd0' };
const LAUNCHERS = { bettiscope: 'dist/cli/main.js', check: 'bench/gpu/index.js', commands: 'bench/gpu/commands.js' };

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (`${process.platform} ${process.arch}` !== 'linux x64')
  refuse('This packs the running Node, so run it on Linux x64.');
if (!existsSync('dist/cli/main.js')) refuse('There is no build to pack. Run "npm run build" first.');

const staging = mkdtempSync(join(tmpdir(), `${NAME}-`));
process.on('exit', () => rmSync(staging, { recursive: true, force: true }));
const packed = (path) => join(staging, NAME, path);
const copy = (path, to = path) =>
  cpSync(path, packed(to), {
    recursive: true,
    dereference: true,
    // The lock file lists nested packages too, and says which of them are needed.
    filter: (file) => !relative(path, file).includes('node_modules') && !LEFT_OUT_FILES.some((sign) => sign.test(file)),
  });

const known = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).split('\n');
for (const [library, source] of Object.entries(LIBRARIES)) {
  const line = known.find((each) => each.trim().startsWith(`${library} `) && each.includes('x86-64'));
  if (!line) refuse(`${library} is not on this machine. Install ${source}.`);
  copy(line.split(' => ')[1], `lib/${library}`);
}
copy(process.execPath, 'bin/node');
for (const path of OWN_FILES) copy(path);
for (const [path, { dev, peer }] of Object.entries(JSON.parse(readFileSync('package-lock.json', 'utf8')).packages))
  if (path && !dev && !peer && !LEFT_OUT_PACKAGES.test(path) && existsSync(path)) copy(path);
for (const [name, script] of Object.entries(LAUNCHERS)) {
  const lines = [
    '#!/bin/sh',
    'here=$(dirname "$(readlink -f "$0")")',
    `export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib"`,
    `exec "$here/bin/node" "$here/${script}" "$@"`,
  ];
  writeFileSync(packed(name), `${lines.join('\n')}\n`, { mode: 0o755 });
}

execFileSync('tar', [
  '-C',
  staging,
  '--owner=0',
  '--group=0',
  '-I',
  'xz -T0 --x86 --lzma2=preset=6',
  '-cf',
  archive,
  NAME,
]);
console.log(`${archive}: ${(statSync(archive).size / 1e6).toFixed(1)} MB`);
