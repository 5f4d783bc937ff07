// Holds the manual to the product: its links, its figures, and the flags that it names.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { ROOT, runProgram } from './support/files.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');
const MANUAL = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (/\.md$/.test(name) ? `docs/${name}` : [])),
];
const matches = (text, pattern) => Array.from(text.matchAll(pattern), ([, found]) => found);
const linksOf = (page) => matches(read(page), /\]\((?!https:)([^)\s]+)\)/g);
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test('the page of commands is what their schemas give', async (t) => {
  const { stdout } = await runProgram(process.execPath, [join(ROOT, 'scripts/list-flags.js')]);
  t.is(read('docs/commands.md'), stdout, 'Run node scripts/list-flags.js > docs/commands.md');
});

test('every link leads to a file, and to its heading', (t) => {
  const isBroken = (page, link) => {
    const [file, anchor] = link.split('#');
    const path = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, path))) return true;
    return (
      anchor !== undefined &&
      !matches(read(path), /^#+ (.*)$/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  };
  for (const page of [...MANUAL, 'CHANGELOG.md', 'examples/README.md'])
    t.deepEqual(
      linksOf(page).filter((link) => isBroken(page, link)),
      [],
      page,
    );
});

test('the README leads to every page, and every drawing is shown', (t) => {
  t.deepEqual(
    MANUAL.slice(1).filter((page) => !linksOf('README.md').includes(page)),
    [],
  );
  const shown = MANUAL.flatMap(linksOf).flatMap((link) => matches(link, /figures\/(.*)/g));
  t.deepEqual([...new Set(shown)].sort(), readdirSync(join(ROOT, 'docs/figures')).sort());
});

test('every flag that the manual names is a command’s', (t) => {
  const ofOthers = ['help', 'allow-git', 'deps'];
  const known = [...ofOthers, ...matches(read('docs/commands.md'), /^- `--([\w-]+)`/gm)];
  for (const page of MANUAL)
    t.deepEqual(
      matches(read(page), /[ `]--(?:no-)?([a-z][a-z-]*)/g).filter((flag) => !known.includes(flag)),
      [],
      page,
    );
});
