// What a call from Python adds to the command, which reads the same table from a file. PYTHON must have the package.
import { basename } from 'node:path';
import { median, range } from '../dist/core/arrays.js';
import { bettiscope, dataFile, here, measure, PYTHON, THREADS, target } from './support.js';

const ROUNDS = 7;
const CALL = `import sys, time, bettiscope, pandas
frame, started = pandas.read_csv(sys.argv[1]), time.perf_counter()
bettiscope.features(frame, encoder="none", sample=2, threads=${THREADS}, quiet=True)
print(time.perf_counter() - started)`;

for (const file of [here('../examples/two-topics.csv'), dataFile('texts/abstracts.csv')]) {
  const added = range(ROUNDS).map(() => {
    const command = bettiscope('features', file, '--encoder', 'none', '--sample', 2, '--json');
    return Number(measure(PYTHON, ['-c', CALL, file]).stdout) - command.seconds;
  });
  target(`Seconds added, on ${basename(file)}`, median(added), 0.3);
}
