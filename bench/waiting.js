// What a user waits for, beside the build in the folder `RELEASED`: waiting.js [months|essays]
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { bettiscope, dataFile, here, released, scratch, target } from './support.js';

if (!released) throw new Error('Set RELEASED to a built checkout of the last release.');
const RING = ['--span-column', 'month', '--cycle-column', 'month', '--within', 'template'];
const path = (name) => join(scratch, name);

function months() {
  const sweep = (command, file, out) =>
    command('sweep', here(`../examples/${file}`), ...RING, '--out', path(out)).seconds;
  const [ours, theirs] = [sweep(bettiscope, 'months.csv', 'ours'), sweep(released, 'months.csv', 'theirs')];
  console.log(`The months’ sweep: ${ours} s, and ${theirs} s in the release`);
  target('  Ratio', ours / theirs, 0.25);
  sweep(bettiscope, 'next-month-masked.csv', 'masked');
  const { seconds } = bettiscope('intervene', path('masked'));
  console.log(`Steering along the ring: ${seconds} s`);
  target('  Over the release’s sweep', seconds / theirs, 2);
}

function essays() {
  const flags = ['--sample', 300, '--max-tokens', 32, '--seed', 7];
  released('extract', dataFile('texts/essays.csv'), ...flags, '--out', path('released'));
  for (const stage of ['reduce', 'homology']) released(stage, path('released'));
  cpSync(path('released'), path('essays'), { recursive: true });
  const timed = (command, run) => ['analyze', 'report'].map((stage) => command(stage, path(run)).seconds);
  const [ours, theirs] = [timed(bettiscope, 'essays'), timed(released, 'released')];
  console.log(`Analysis and report of 300 essays: ${ours.join(' + ')} s, and ${theirs.join(' + ')} s in the release`);
  target('  Ratio', (ours[0] + ours[1]) / (theirs[0] + theirs[1]), 0.5);
}

for (const work of [months, essays]) if (work.name.includes(process.argv[2] ?? '')) work();
