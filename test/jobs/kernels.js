// The exports are not named like their kernels, so a pool that went by export or function names would find none.
import { failsOnWorkers, meets } from '../support/kernels.js';

export const meeting = { name: 'waits for a worker', prepare: meets };
export const failing = { name: 'fails on a worker', prepare: failsOnWorkers };
