// Installs the committed tree as users do, by the README's commands.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { ROOT, runProgram, scratch } from '../test/support/files.js';
import { installedPath } from './support.js';

const INSTALL = /^.*npm install .*SOURCE$/m.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))[0];

// npm passes its settings to child processes, and a user's shell has none of them.
const OUTSIDE_NPM = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_/.test(name))
    .map((name) => [name, undefined]),
);

async function shell(t, cwd, command, env = {}) {
  const { status, stdout, stderr } = await runProgram('sh', ['-c', command], { cwd, env: { ...OUTSIDE_NPM, ...env } });
  t.is(status, 0, `${command}\n${stdout}\n${stderr}`);
  t.notRegex(stderr, /Unknown (project|env) config/);
  return stdout;
}

function assertReported(t, folder, stdout, texts) {
  t.regex(stdout, new RegExp(`${texts} texts .* 14 layers of google-bert/bert-base-uncased`));
  t.true(existsSync(join(folder, /Report: (.*)/.exec(stdout)[1])));
}

/** Puts one version of npm first on the path, with a Node that all of them run on. */
async function withNpm(t, version) {
  const folder = scratch(t);
  await shell(t, folder, `npm install --prefix . npm@${version}`);
  return {
    PATH: [join(folder, 'node_modules/.bin'), installedPath('node-linux-64/bin'), process.env.PATH].join(delimiter),
  };
}

async function installAndSweep(t, source, env) {
  const folder = scratch(t);
  await shell(t, folder, INSTALL.replace('SOURCE', source), env);
  assertReported(
    t,
    folder,
    await shell(t, folder, 'npx --no bettiscope sweep --sample 20 --draws 0 --alpha-draws 0', env),
    20,
  );
  return folder;
}

test.serial('a fresh clone starts, and its tarball installs, sweeps and serves as a typed library', async (t) => {
  const clone = scratch(t);
  await shell(t, clone, `git clone --quiet "${ROOT}" .`);
  assertReported(t, clone, await shell(t, clone, 'npm start'), 120);
  t.is(await shell(t, clone, 'git status --porcelain'), '');
  await shell(t, clone, 'npm pack');
  const folder = await installAndSweep(
    t,
    join(
      clone,
      readdirSync(clone).find((name) => name.endsWith('.tgz')),
    ),
    await withNpm(t, 10),
  );

  const examples = [...readFileSync(join(ROOT, 'docs/library.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)];
  writeFileSync(join(folder, 'finding.mts'), examples[0][1].replace('examples/', 'node_modules/bettiscope/examples/'));
  writeFileSync(join(folder, 'example.mts'), examples[1][1]);
  await shell(
    t,
    folder,
    `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" --strict --module nodenext --target es2023 finding.mts example.mts`,
  );
  t.regex(await shell(t, folder, 'node finding.mjs'), /A linear probe tells/);
  t.regex(await shell(t, folder, 'node example.mjs'), /\[ \[ 6, 8\.485/);
});

test.serial('a git URL installs and sweeps under npm 12, which blocks those by default', async (t) => {
  await installAndSweep(t, `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`, await withNpm(t, 12));
});
