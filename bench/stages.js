// Each stage of a sweep of 300 abstracts, as a process of its own.
import { join } from 'node:path';
import { bettiscope, dataFile, scratch, target } from './support.js';

const run = join(scratch, 'run');
const seconds = {
  extract: bettiscope('extract', dataFile('texts/abstracts.csv'), '--sample', 300, '--out', run).seconds,
};
for (const stage of ['reduce', 'homology', 'report']) seconds[stage] = bettiscope(stage, run).seconds;
for (const [stage, time] of Object.entries(seconds)) console.log(`${stage}: ${time} s`);
target('Homology over extraction', seconds.homology / seconds.extract, 1 / 20);
