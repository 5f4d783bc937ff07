/** Tests which of the user's columns go with the texts' angles on a loop. */
import { Cholesky } from '../../core/cholesky.js';
import { centred, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../../core/matrix.js';
import { seededRandom } from '../../core/random.js';
import { NO_COLUMN } from '../../data/table.js';
import { statisticOf, testFamily } from '../../stats/significance.js';
import { faultOf, variableOf } from '../columns.js';
import { type Shuffleable, valueShuffles } from '../design.js';
import type { AngleColumn, LayerDetails } from '../details.js';
import { linkDesign, type TextLayout } from '../facts.js';
import { betweenClassShares } from '../measures/baselines.js';

const SHUFFLES = 999;
const BINS = { most: 12, leastTexts: 8 };

/** The share of each list's variance that a sinusoid in the angle explains. */
function sinusoidShares(circle: Matrix, lists: readonly number[][]): number[] {
  const axes = transpose(centred(circle));
  const factor = Cholesky.of(rowProducts(axes, axes), 1e-9) as Cholesky;
  return lists.map((values) => {
    const { data: offsets } = centred({ rows: values.length, columns: 1, data: Float64Array.from(values) });
    const fitted = factor.whiten(Float64Array.from([0, 1], (axis) => dot(rowOf(axes, axis), offsets)));
    return dot(fitted, fitted) / dot(offsets, offsets);
  });
}

/** An amount may rise and fall round the loop, as a height does, or go round with it, as degrees do. Bins of equal size show the second. */
function numericShares(circle: Matrix, lists: readonly number[][]): number[] {
  const sorted = lists[0].toSorted((a, b) => a - b);
  const bins = Math.min(BINS.most, Math.ceil(sorted.length / BINS.leastTexts));
  const binOf = new Map(sorted.map((value, rank) => [value, Math.floor((bins * rank) / sorted.length)]));
  const binned = betweenClassShares(
    circle,
    lists.map((values) => values.map((value) => binOf.get(value) as number)),
  );
  return sinusoidShares(circle, lists).map((share, list) => Math.max(share, binned[list]));
}

function beyondChance({ observed, nullMean }: AngleColumn): number {
  return (observed - Number(nullMean)) / (1 - Number(nullMean));
}

/** Takes the angles of several layers, and corrects over all of them and all columns. */
export function angleColumns(
  layers: readonly number[][],
  designs: ReadonlyMap<string, Shuffleable>,
  seed: number,
): AngleColumn[][] {
  const members = [...designs].flatMap(([name, design]) => {
    const { kind, rows, units } = design;
    const lists = valueShuffles(design, SHUFFLES, seededRandom(seed, `angles ${name}`));
    return layers.map((angles, layer) => {
      const circle = matrixFromRows(rows.map((row) => [Math.cos(angles[row]), Math.sin(angles[row])]));
      const shares = kind === 'numbers' ? numericShares(circle, lists) : betweenClassShares(circle, lists);
      return { layer, column: name, units, ...statisticOf(shares) };
    });
  });
  const tests = testFamily(members);
  return layers.map((_, own) =>
    members
      .flatMap(({ layer, column, units }, member) => (layer === own ? [{ column, ...tests[member], units }] : []))
      .sort((a, b) => beyondChance(b) - beyondChance(a)),
  );
}

/** Tests every usable column in the layers that have angles. `itemColumn` names the items of the `label` alone. */
export function anglesAgainstColumns(
  layers: readonly LayerDetails[],
  layout: TextLayout,
  label: string,
  itemColumn: string | undefined,
): { byLayer: (AngleColumn[] | undefined)[]; unusableColumns?: { column: string; fault: string }[] } {
  const angled = layers.filter(({ leads }) => leads?.rips?.angles);
  if (angled.length === 0) return { byLayer: [] };
  const variables = Array.from(layout.columns, ([name, cells]) => variableOf(name, cells));
  const designs = variables
    .filter((own) => !faultOf(own))
    .map((own) => {
      const asked = itemColumn === NO_COLUMN || own.name === label ? itemColumn : undefined;
      return [own.name, linkDesign(own, layout, asked)] as const;
    });
  const angles = angled.map(({ leads }) => leads?.rips?.angles as number[]);
  const found = angleColumns(angles, new Map(designs), layout.seed);
  return {
    byLayer: layers.map((layer) => found[angled.indexOf(layer)]),
    unusableColumns: variables.filter(faultOf).map((own) => ({ column: own.name, fault: faultOf(own) as string })),
  };
}
