import { percent, rounded } from '../../core/words.js';
import { alignedTable, commandOutput, type Runnable } from '../terminal.js';
import { reduceSchema } from './options.js';

export default {
  schemas: [reduceSchema],
  async run(options, run) {
    const { reduce } = await import('./reduce.js');
    const result = await reduce({ ...options, run });
    const rows = result.layers.map(({ layer, distortion }) =>
      distortion
        ? [
            layer,
            rounded(distortion.distanceRatio),
            percent(distortion.rescaledError),
            percent(distortion.neighboursKept),
          ]
        : [layer, 'one point', '–', '–'],
    );
    const table = alignedTable([
      ['layer', 'reduced/original distance', 'error after rescaling', '10 neighbours kept'],
      ...rows,
    ]);
    return commandOutput(
      result,
      table,
      `Reduced to ${result.dims} dimensions by ${result.method}, on ${result.device}: ${result.file}`,
    );
  },
} satisfies Runnable;
