import { rounded } from '../../core/words.js';
import { alignedTable, commandOutput, printable, type Runnable } from '../terminal.js';
import { devicesSchema } from './options.js';

export default {
  schemas: [devicesSchema],
  async run(options) {
    const { devices } = await import('./devices.js');
    const result = await devices(options);
    const rows = result.devices.map(({ name, usable, difference, speeds, adapter = '' }) => [
      name,
      usable ? 'yes' : 'no',
      difference === 0 ? '0' : (difference?.toExponential(1) ?? '–'),
      rounded(speeds ? speeds.network / 1e9 : null),
      adapter,
    ]);
    const headings = ['device', 'usable', 'difference from cpu', 'BERT, GFLOP/s', 'runs on'];
    const problems = result.devices.flatMap(({ name, problem }) => (problem ? [printable(`${name}: ${problem}`)] : []));
    const automatic = `For long work with a model, --device auto takes ${result.automatic}.`;
    return commandOutput(result, alignedTable([headings, ...rows], [0, 1, 4]), [...problems, automatic].join('\n'));
  },
} satisfies Runnable;
