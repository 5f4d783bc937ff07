// Builds dist/, first installing the dependencies if they are missing. Until then it uses nothing but Node.
import { execSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
// Standard output is left to the command that follows.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

const { dependencies, devDependencies } = readJson('package.json');
const { packages } = readJson('package-lock.json');
const isInstalled = (name) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`]?.version;
};

try {
  // No dependency needs its install script, and this script is itself one.
  if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
    run('npm ci --include=dev --ignore-scripts --global=false --dry-run=false');
  }
  rmSync('dist', { recursive: true, force: true });
  run('node node_modules/typescript/bin/tsc');
} catch (error) {
  process.exit(error.status ?? 1);
}
await Promise.all([import('./simd.js'), import('./bundle.js')]);
chmodSync('dist/cli/main.js', 0o755);
