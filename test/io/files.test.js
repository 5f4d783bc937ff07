import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { runProgram, scratch } from '../support/files.js';

const WRITERS = {
  'files.js': 'writeAtomically(path, "x".repeat(5000))',
  'hdf5.js': 'writeHdf5(path, (file) => writer.writeStrings(file, "texts", ["x".repeat(5000)]))',
};

for (const [module, call] of Object.entries(WRITERS)) {
  test(`a write by ${module} that the disk cuts short fails, and leaves the old file alone`, async (t) => {
    const folder = scratch(t);
    const path = join(folder, 'result');
    writeFileSync(path, 'old');
    const program = `
      const writer = await import(${JSON.stringify(new URL(`../../dist/io/${module}`, import.meta.url))});
      const path = process.argv[1];
      process.on('SIGXFSZ', () => {});
      await writer.${call}.catch((error) => console.log(error.message));`;
    const node = [process.execPath, '--input-type=module', '--eval', program, path];
    const { stdout } = await runProgram('sh', ['-c', 'ulimit -f 4; exec "$@"', 'sh', ...node]);
    t.regex(stdout, /EFBIG|Make room/);
    t.deepEqual(readdirSync(folder), ['result']);
    t.is(readFileSync(path, 'utf8'), 'old');
  });
}
