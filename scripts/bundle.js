// Bundles the command line with its light dependencies. Loading their 200 files one by one takes longer than most diagrams.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const INLINED = ['@exodus/bytes', 'cli-progress', 'papaparse', 'pure-rand', 'yargs', 'zod'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

await build({
  entryPoints: ['src/cli/main.ts'],
  // Every part stays in dist/cli/, so a path such as '../jobs/crew-helper.js' means the same here as in the library.
  outdir: 'dist/cli',
  chunkNames: 'part-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // yargs measures its help text with this, and setting up its tables of emoji takes 50 ms.
  alias: { 'string-width': './scripts/ascii-width.js' },
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
