/** Fits the label's probe on each value of a column, and tries it on the others. */
import { positionsByKey, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Matrix, selectRows, transpose } from '../core/matrix.js';
import { ignoreProgress } from '../core/progress.js';
import { seededRandom } from '../core/random.js';
import { quoted } from '../core/words.js';
import { missingAmong, unifySpellings } from '../data/labels.js';
import type { Columns } from '../data/other-columns.js';
import { fittedProbe, type LinearProbe, targetsFor } from '../stats/probe.js';
import { LEAST_P, LEVEL } from '../stats/significance.js';
import { type Labelled, TravellingProbe } from '../stats/transfer.js';
import { columnNamed, valuesWithin, withinStrata } from './columns.js';
import { groupOfRows, type TextFacts, type TransferDesign } from './design.js';
import type { LayerDetails, TransferScore } from './details.js';
import { type Layer, once } from './layer.js';
import { FEWEST_TRANSFERRED } from './limits.js';
import { NO_DRAWS_NEEDED, type TestMethod } from './test-method.js';

const MOST_VALUES = 12;
const FEWEST_GROUPS = 5;

export function transferDesign(columns: Columns, asked: string): TransferDesign {
  const [column, given] = columnNamed(columns, asked, '--transfer-column');
  const [cells, isMissing] = [unifySpellings([...given], ignoreProgress), missingAmong(given)];
  const values = [...new Set(cells)].filter((cell) => !isMissing(cell)).sort();
  if (values.length < 2 || values.length > MOST_VALUES)
    throw new UserError(
      `--transfer-column ${quoted(column)} has ${values.length} different values, and takes 2 to ${MOST_VALUES}. Choose a column such as a topic or a language.`,
    );
  return { column, values, places: cells.map((cell) => values.indexOf(cell)) };
}

type Probed = Pick<TextFacts, 'design' | 'regression' | 'transfer'>;

/** Gives the labelled texts: all of them, and those of each value that has enough to fit on and to test on. */
function labelledSets(facts: Probed, states: Matrix): { all?: Labelled; byValue: [string, Labelled][] } {
  const design = facts.design ?? facts.regression;
  if (!design) return { byValue: [] };
  const [groups, classes] = [groupOfRows(design), facts.design?.classes.length];
  const labels = classes ? design.labels : valuesWithin(design.labels, design.strata);
  const targets = transpose(targetsFor(labels, classes));
  const contrasts = design.strata ? withinStrata(targets, design.strata) : targets;
  const setOf = (some: number[]): Labelled => ({
    states: selectRows(
      states,
      some.map((place) => design.rows[place]),
    ),
    labels: some.map((place) => labels[place]),
    groups: some.map((place) => groups[place]),
    classes,
    contrasts: selectRows(contrasts, some),
  });
  const members = positionsByKey(design.rows.map((row) => facts.transfer?.places[row]));
  const byValue = (facts.transfer?.values ?? []).map((value, place): [string, Labelled] => [
    value,
    setOf(members.get(place) ?? []),
  ]);
  const isEnough = (own: Labelled): boolean =>
    own.labels.length >= FEWEST_TRANSFERRED &&
    new Set(own.groups).size >= FEWEST_GROUPS &&
    new Set(own.labels).size > 1;
  return { all: setOf(range(design.rows.length)), byValue: byValue.filter(([, own]) => isEnough(own)) };
}

export interface ProbeDirections {
  all?: LinearProbe;
  byValue: [value: string, probe: LinearProbe][];
}

export function probeDirections({ facts, states }: { facts: Probed; states: Matrix }): ProbeDirections {
  const { all, byValue } = labelledSets(facts, states);
  const fitted = (own: Labelled): LinearProbe => fittedProbe(own.states, targetsFor(own.labels, own.classes));
  return { all: all && fitted(all), byValue: byValue.map(([value, own]) => [value, fitted(own)]) };
}

type Scores = NonNullable<LayerDetails['transfer']>;

/** The p-values are corrected across the pairs. */
const scoresIn = once((layer: Layer): Scores | undefined => {
  const { byValue } = layer.transfer ? labelledSets(layer, layer.states) : { byValue: [] };
  if (byValue.length < 2) return undefined;
  const rows = byValue.map(([from, fitted]) => {
    const probe = new TravellingProbe(fitted, seededRandom(layer.settings.seed, 'transfer'));
    const row = byValue.map(([to, tested]): [string, TransferScore] => {
      const { value, interval, chance, correlation, agreement, p } = probe.scoreOn(tested);
      const pairs = byValue.length * (from === to ? 1 : byValue.length - 1);
      const side = agreement < 0 ? 'worse' : 'better';
      const score = tested.classes ? { accuracy: value, chance } : { r2: value, correlation };
      return [to, { ...score, interval, side, p: Math.max(LEAST_P, Math.min(1, pairs * p)), significant: false }];
    });
    return [from, Object.fromEntries(row)];
  });
  return Object.fromEntries(rows);
});

/** Lists the scores on other values than were fitted on. Their `value` is what is claimed: an accuracy, or a correlation. */
export function crossings(scores: Scores | undefined): (TransferScore & { from: string; to: string; value: number })[] {
  return Object.entries(scores ?? {}).flatMap(([from, row]) =>
    Object.entries(row).flatMap(([to, own]) =>
      from === to ? [] : { ...own, from, to, value: (own.accuracy ?? own.correlation) as number },
    ),
  );
}

/** One test asks whether some probe does better than chance on another value, and one whether some does worse. */
export function transferTest<Side extends TransferScore['side']>(
  side: Side,
): TestMethod<Side extends 'better' ? 'bestTransfer' : 'worstTransfer', Scores> {
  const measure = (side === 'better' ? 'bestTransfer' : 'worstTransfer') as Side extends 'better'
    ? 'bestTransfer'
    : 'worstTransfer';
  return {
    over: 'label',
    needs: 'transferColumn',
    opens: true,
    plan: NO_DRAWS_NEEDED,
    measures: [measure],
    isLowBest: side === 'worse' || undefined,
    controls: { finds: [side === 'better' ? 'transfer' : 'inversion'] },
    observe(layer) {
      const scores = scoresIn(layer);
      if (!scores) return undefined;
      const all = crossings(scores);
      const observed = (side === 'better' ? Math.max : Math.min)(...all.map(({ value }) => value));
      const p = Math.min(1, ...all.map((own) => (own.side === side ? own.p : 1)));
      return {
        statistics: [{ observed, drawn: [], p }],
        measures: { [measure]: observed },
        details: { transfer: scores },
        kept: scores,
      };
    },
    conclude([test], scores, _, layers) {
      const corrected = (own: TransferScore): TransferScore => ({
        ...own,
        p: Math.min(1, layers * own.p),
        significant: layers * own.p <= LEVEL,
      });
      const rows = Object.entries(scores).map(([from, row]) => [
        from,
        Object.fromEntries(Object.entries(row).map(([to, own]) => [to, corrected(own)])),
      ]);
      return { test, details: { transfer: Object.fromEntries(rows) } };
    },
  };
}
