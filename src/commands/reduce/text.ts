import { percent, rounded } from '../../core/words.js';
import { alignedTable, type CommandOutput, commandOutput } from '../terminal.js';
import type { ReduceResult } from './reduce.js';

export function ofReduce(result: ReduceResult): CommandOutput {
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
}
