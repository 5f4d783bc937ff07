// Each stage of a sweep of 300 abstracts, as a process of its own.
import { join } from 'node:path';
import { timePage } from './page-time.js';
import { bettiscope, dataFile, scratch, target } from './support.js';

const run = join(scratch, 'run');
const seconds = {
  extract: bettiscope('extract', dataFile('texts/abstracts.csv'), '--sample', 300, '--out', run).seconds,
};
for (const stage of ['reduce', 'homology', 'analyze', 'report']) seconds[stage] = bettiscope(stage, run).seconds;
for (const [stage, time] of Object.entries(seconds)) console.log(`${stage}: ${time} s`);
target('Homology over extraction', seconds.homology / seconds.extract, 1 / 20);
target(
  'All after extraction, over extraction',
  (seconds.reduce + seconds.homology + seconds.analyze + seconds.report) / seconds.extract,
  1.5,
);

await timePage('The page', join(run, 'report.html'), 5);
