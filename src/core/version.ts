import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('../../package.json').version;

/** This file is as deep in the library as in the bundled command line. */
export const PACKAGE_ROOT = new URL('../../', import.meta.url);
