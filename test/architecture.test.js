import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import test from 'ava';
import { ROOT } from './support/files.js';

const LEVELS = [
  ['core'],
  ['io', 'engine', 'topology', 'stats'],
  ['data', 'jobs', 'model', 'reduce'],
  ['extract', 'train', 'explain', 'intervene', 'analysis'],
  ['detect', 'devices'],
  ['report'],
  ['store'],
  ['predict'],
  ['serve'],
  ['commands'],
  ['cli', 'index.ts'],
];
const levelOf = (folder) => LEVELS.findIndex((folders) => folders.includes(folder));

const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, folder: path.split(sep)[0], code: readFileSync(join(ROOT, 'src', path), 'utf8') }));

test('a folder imports only from lower levels', (t) => {
  for (const { path, folder, code } of sources) {
    t.not(levelOf(folder), -1, `${path} has no level`);
    for (const [, specifier] of code.matchAll(/(?:from |import\(?\s?)'(\.[^']+)'/g)) {
      const [target] = join(dirname(path), specifier).split(sep);
      t.true(target === folder || levelOf(target) < levelOf(folder), `${path} imports ${specifier}`);
    }
  }
});

test('only the command line prints', (t) => {
  const printing = sources.filter(
    ({ folder, code }) => folder !== 'cli' && /console\.|process\.std(out|err)/.test(code),
  );
  t.deepEqual(
    printing.map(({ path }) => path),
    [],
  );
});

test('telemetry is turned off before ONNX Runtime loads', (t) => {
  const loaders = sources.filter(({ code }) => /'(onnxruntime-node|@huggingface\/transformers)'/.test(code));
  t.true(loaders.length > 0);
  for (const { path, code } of loaders) t.regex(code.match(/^import .*/m)[0], /privacy\.js/, path);
});

test('the public types lead to no library whose own types fail a strict check', (t) => {
  const reached = new Set([join(ROOT, 'dist/index.d.ts')]);
  for (const path of reached) {
    for (const [, specifier] of readFileSync(path, 'utf8').matchAll(/(?:from |import\(?\s?)['"]([^'"]+)['"]/g)) {
      if (specifier.startsWith('.')) reached.add(join(dirname(path), specifier.replace(/\.js$/, '.d.ts')));
      else t.regex(specifier, /^zod\b/, `${path} imports ${specifier}`);
    }
  }
  t.true(reached.size > 20);
});

test('no file imports itself, by way of others', (t) => {
  const importsOf = new Map(
    sources.map(({ path, code }) => [
      path,
      Array.from(code.matchAll(/(?:from |import\(?\s?)'(\.[^']+)\.js'/g), ([, name]) =>
        join(dirname(path), `${name}.ts`),
      ),
    ]),
  );
  const [cleared, cycles] = [new Set(), []];
  const visit = (path, trail) => {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    else if (!cleared.has(path)) for (const next of importsOf.get(path)) visit(next, [...trail, path]);
    if (!trail.includes(path)) cleared.add(path);
  };
  for (const { path } of sources) visit(path, []);
  t.deepEqual(cycles, []);
});

test('an exported name has one meaning', (t) => {
  const names = sources
    .filter(({ path }) => path !== 'index.ts')
    .flatMap(({ code }) => [
      ...new Set(Array.from(code.matchAll(/^export (?:async |abstract )?[\w*]+ (\w+)/gm), ([, name]) => name)),
    ]);
  t.deepEqual(
    names.filter((name, position) => names.indexOf(name) !== position),
    [],
  );
});

test('a page imports from the kit, and from no other page', (t) => {
  // A script in browser/ may also import from the page that it serves.
  const served = {
    'dial.ts': 'sweep',
    'explorer.ts': 'sweep',
    'reading.ts': 'sweep',
    'trajectory.ts': 'sweep',
    'paste.ts': 'server',
  };
  for (const { path, code } of sources.filter(({ folder }) => folder === 'report')) {
    const [, page, file] = path.split(sep);
    for (const [, specifier] of code.matchAll(/(?:from |import\(?\s?)'(\.[^']+)'/g)) {
      const [folder, target] = join(dirname(path), specifier).split(sep);
      const allowed = [page, 'kit', page === 'browser' && served[file]];
      t.true(folder !== 'report' || allowed.includes(target), `${path} imports ${specifier}`);
    }
  }
});

test('terminal text, which a command loads before its work, does not lead to Vega', (t) => {
  const texts = sources.filter(({ path, folder }) => folder === 'commands' && path.endsWith(`${sep}text.ts`));
  const reached = new Set(texts.map(({ path }) => join(ROOT, 'dist', path.replace(/ts$/, 'js'))));
  for (const path of reached) {
    for (const [, specifier] of readFileSync(path, 'utf8').matchAll(/^(?:import|export) .*?from '([^']+)'/gm)) {
      if (specifier.startsWith('.')) reached.add(join(dirname(path), specifier));
      else t.notRegex(specifier, /^vega/, path);
    }
  }
  t.true(reached.size > texts.length);
});
