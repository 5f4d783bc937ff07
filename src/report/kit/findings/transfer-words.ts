/** The words of the tests of a probe on other texts than it was fitted on. */
import type { TransferScore } from '../../../analysis/details.js';
import { FEWEST_TRANSFERRED } from '../../../analysis/limits.js';
import type { Analysis } from '../../../analysis/results.js';
import { crossings } from '../../../analysis/transfer.js';
import { inWords } from '../../../core/words.js';
import { named } from '../layer-words.js';
import { fixed, withInterval } from '../numbers.js';
import type { Wording } from './wording.js';

function unused({ transfer, layers }: Analysis): string[] {
  return transfer?.values.filter((value) => !Object.hasOwn(layers[0]?.transfer ?? {}, value)) ?? [];
}

function wordsFor(side: TransferScore['side']): Omit<Wording, 'figures' | 'column'> {
  return {
    claim: ({ transfer }) =>
      `a probe from one value of ${named(transfer?.column ?? '')} does ${side} than chance on another`,
    size({ transfer = {} }) {
      const [{ from, to, value, interval, chance }] = crossings(transfer)
        .filter((own) => own.side === side)
        .sort((a, b) => a.p - b.p);
      const { accuracy, r2 } = transfer[from][from];
      const rest =
        chance === undefined
          ? `and its answers ${side === 'worse' ? 'fall' : 'rise'} with the numbers`
          : `where chance gives ${fixed(chance)}`;
      return `that of ${named(from)} has ${accuracy === undefined ? 'an R²' : 'an accuracy'} of ${fixed(accuracy ?? r2)} there and ${withInterval(value, interval)} on ${named(to)}, ${rest}`;
    },
    method: ({ transfer }) =>
      `The probe was also fitted on each value of ${named(transfer?.column ?? '')} and scored on the others, without any group that they share. Its errors add a jackknife over the fitted groups to the variance between the tested ones, and the correction is Bonferroni’s.`,
    note: 'Transfer is the best and the worst score of a probe on another value than it was fitted on.',
  };
}

export const transferWords: Wording<'bestTransfer'> = {
  ...wordsFor('better'),
  leftOut(analysis) {
    const words = `Left out of the transfer: ${inWords(unused(analysis).map(named))}, for want of ${FEWEST_TRANSFERRED} analysed texts in five groups with two labels.`;
    return unused(analysis).length > 0 ? [words] : [];
  },
  column: 'best transfer',
  figures: {
    bestTransfer: { name: 'best-transfer', title: 'The probe that travels best', axis: 'Score', scale: 'free' },
  },
};

export const inversionWords: Wording<'worstTransfer'> = {
  ...wordsFor('worse'),
  column: 'worst transfer',
  figures: {
    worstTransfer: { name: 'worst-transfer', title: 'The probe that travels worst', axis: 'Score', scale: 'free' },
  },
};
