/** Locates the package's files. This module is two folders deep in the bundle too, so its paths hold there. */
import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('../../package.json').version;

/** Takes a path such as `dist/analysis/worker.js`. Workers and other processes run the unbundled files. */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
