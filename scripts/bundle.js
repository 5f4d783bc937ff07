// Bundles the command line, the pages' scripts, and two parts of other packages that cannot be imported as they are.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const GRADIENTS = '@tensorflow/tfjs-core/dist/register_all_gradients.js';
const INLINED = ['cli-progress', 'papaparse', 'pure-rand', 'yargs', 'zod'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// With its light dependencies: loading their 200 files one by one takes longer than most diagrams.
// The source imports zod as a namespace, so that its locales drop out.
await build({
  // The compiled files, since an import by a computed name finds a command only under its real ending.
  entryPoints: ['dist/cli/main.js'],
  allowOverwrite: true,
  // Every part stays in dist/cli/, as deep as core/package.js, which finds the package's files from there.
  outdir: 'dist/cli',
  chunkNames: 'part-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // yargs measures its help text with this, and setting up its tables of emoji takes 50 ms.
  alias: { 'string-width': './scripts/ascii-width.js', [GRADIENTS]: `./node_modules/${GRADIENTS}` },
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});

await build({
  entryPoints: ['src/engine/gradients.ts'],
  outdir: 'dist/engine',
  bundle: true,
  format: 'esm',
  logLevel: 'warning',
});

// The package of HDF5's filters wants an older h5wasm beside it, so users get only the one filter that h5py brings.
mkdirSync('dist/io/filters', { recursive: true });
for (const file of ['plugins/libH5Zlzf.so', 'COPYING', 'LICENSE'])
  copyFileSync(`node_modules/h5wasm-plugins/${file}`, `dist/io/filters/${basename(file)}`);

/** The licences of the packages in a bundle, which travel with every page that holds it. */
function notices(inputs) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const packagesByLicence = new Map();
  for (const folder of folders) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(`${folder}/${file}`, 'utf8').replace(/\s+/g, ' ');
    packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), folder.split('node_modules/').at(-1)]);
  }
  return [...packagesByLicence].map(([text, names]) => `// ${names.join(', ')}: ${text}\n`).join('');
}

for (const name of ['explorer', 'figures', 'paste', 'trajectory']) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`src/report/browser/${name}.ts`],
    bundle: true,
    minify: true,
    target: 'es2022',
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'warning',
  });
  writeFileSync(`dist/report/${name}.bundle.js`, outputFiles[0].text + notices(metafile.inputs));
}
