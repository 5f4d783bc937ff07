/** The words of the tests of a probe on other texts than it was fitted on. */
import type { TransferScore } from '../../../analysis/details.js';
import { FEWEST_TRANSFERRED } from '../../../analysis/limits.js';
import type { Analysis } from '../../../analysis/results.js';
import { crossings } from '../../../analysis/transfer.js';
import { inWords } from '../../../core/words.js';
import { bestOf, named, passing } from '../layer-words.js';
import { fixed, withInterval } from '../numbers.js';
import type { Wording } from './wording.js';

function unused({ transfer, layers }: Analysis): string[] {
  return transfer?.values.filter((value) => !Object.hasOwn(layers[0]?.transfer ?? {}, value)) ?? [];
}

function wordsFor(side: TransferScore['side']): Omit<Wording, 'figures' | 'column'> {
  return {
    claim: ({ transfer, label }) =>
      `a probe from one value of ${named(transfer?.column ?? '')} ${label.kind === 'numbers' ? `gives answers that ${side === 'worse' ? 'fall' : 'rise'} with the numbers` : `does ${side} than chance`} on another`,
    size({ transfer = {} }) {
      const sign = side === 'worse' ? 1 : -1;
      const [{ from, to, value, r2, interval, chance }] = crossings(transfer)
        .filter((own) => own.side === side && own.significant)
        .sort((a, b) => sign * (a.value - b.value));
      const own = transfer[from][from];
      return r2 === undefined
        ? `that of ${named(from)} has an accuracy of ${fixed(own.accuracy)} on its own kind and ${withInterval(value, interval)} on ${named(to)}, where chance gives ${fixed(chance)}`
        : `those from ${named(from)} correlate with them by ${fixed(own.correlation)} on its own kind and ${fixed(value)} on ${named(to)}, where the R² is ${withInterval(r2, interval)}${side === 'better' && r2 < 0 ? ', as an offset or another scale makes it' : ''}`;
    },
    method: ({ transfer }) =>
      `The probe was also fitted on each value of ${named(transfer?.column ?? '')} and scored on the others, without any group that they share. Its errors add a jackknife over the fitted groups to the variance between the tested ones, and the correction is Bonferroni’s.`,
    note: 'Transfer is the best and the worst accuracy, or correlation with numbers, of a probe on another value than it was fitted on. An accuracy whose interval holds chance has a p-value of 1.',
  };
}

/** Gives all pairs' scores in the layer where a probe travels worst, or else best. The first row holds the headings. */
export function transferTable({ layers }: Analysis): string[][] {
  const { layer, transfer = {} } =
    bestOf(layers, passing(layers, 'inversion').length > 0 ? 'inversion' : 'transfer') ?? {};
  const cellOf = ({ accuracy, correlation, significant }: TransferScore): string =>
    `${fixed(accuracy ?? correlation)}${significant ? '*' : ''}`;
  return [
    [`at layer ${layer}, fitted on`, ...Object.keys(transfer).map((to) => `on ${to}`)],
    ...Object.entries(transfer).map(([from, row]) => [from, ...Object.values(row).map(cellOf)]),
  ];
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
