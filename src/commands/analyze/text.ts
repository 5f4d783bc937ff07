import { asClaimed, leastP, openingIn } from '../../analysis/claims.js';
import { type Analysis, claimable } from '../../analysis/results.js';
import { TEST_NAMES } from '../../analysis/tests.js';
import { NO_SHAPE, textNotes, unclaimedSentences, withClaims } from '../../report/kit/findings/sentences.js';
import { columnsFor, testRows, testsNote } from '../../report/kit/findings/table.js';
import { WORDS } from '../../report/kit/findings/test-words.js';
import { wasTested } from '../../report/kit/layer-words.js';
import { briefP } from '../../report/kit/numbers.js';
import { alignedTable, commandOutput, printable, type Runnable } from '../terminal.js';
import { analyzeSchema } from './options.js';

/** These claim nothing here, since they are not corrected for each other. */
function otherTests({ layers }: Analysis): string[] {
  const others = TEST_NAMES.filter((name) => !openingIn(layers).includes(name) && wasTested(layers, name));
  const listed = others.map((name) => `${WORDS[name].column} ${briefP(leastP(layers, name))}`).join(', ');
  return listed ? [`The report has more tests. Their smallest p-values, corrected across layers only: ${listed}.`] : [];
}

export function describeAnalysis(saved: Analysis): string[] {
  if (saved.layers.length === 0) return [NO_SHAPE];
  const analysis = withClaims(claimable(saved));
  const opening = openingIn(analysis.layers);
  const sentences = [
    ...analysis.claims.map(({ sentence }) => sentence),
    ...unclaimedSentences(analysis),
    ...opening.flatMap((name) => WORDS[name].leftOut?.(analysis) ?? []),
    ...textNotes(analysis),
  ];
  const table = [
    alignedTable(testRows(asClaimed(analysis), opening)),
    testsNote(analysis, opening, 'layers and these tests'),
    ...otherTests(analysis),
  ];
  const hasTable = columnsFor(analysis.layers, opening).length > 0;
  return [sentences.map(printable).join('\n'), ...(hasTable ? [table.filter(Boolean).join('\n')] : [])];
}

export default {
  schemas: [analyzeSchema],
  async run(options, run) {
    const { analyze } = await import('./analyze.js');
    const result = await analyze({ ...options, run });
    return commandOutput(result, ...describeAnalysis(result), `Analysis: ${result.file}`);
  },
} satisfies Runnable;
