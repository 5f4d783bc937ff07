// Packs a built clone for a Linux x64 machine that has a GPU's driver but no network and no Node: pack-gpu.js [ARCHIVE].
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { copyInto, copyProduct } from './product.js';

const NAME = 'bettiscope-gpu';
const archive = resolve(process.argv[2] ?? `${NAME}.tar.xz`);
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Only the detectors' sentence encoder needs Transformers.js, which would bring an image library. */
const LEFT_OUT_PACKAGES = /@huggingface\/transformers|sharp|@img\//;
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
const copy = (path, to) => copyInto(packed(''), path, to);

const known = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).split('\n');
for (const [library, source] of Object.entries(LIBRARIES)) {
  const line = known.find((each) => each.trim().startsWith(`${library} `) && each.includes('x86-64'));
  if (!line) refuse(`${library} is not on this machine. Install ${source}.`);
  copy(line.split(' => ')[1], `lib/${library}`);
}
copy(process.execPath, 'bin/node');
copyProduct(packed(''), LEFT_OUT_PACKAGES);
for (const path of ['bench/gpu', 'bench/target.js']) copy(path);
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
