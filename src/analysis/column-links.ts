/** Tests which of the user's columns go with the texts' angles on a loop, and with their clusters. */
import { ckmeans } from 'simple-statistics';
import { binomial, maximum, positionsByKey, range } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { centred, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { NO_COLUMN } from '../data/table.js';
import { statisticOf, testFamily } from '../stats/significance.js';
import { faultOf, variableOf } from './columns.js';
import { type Shuffleable, valueShuffles } from './design.js';
import { anglesIn, type ColumnLink, type LayerDetails } from './details.js';
import { linkDesign, type TextLayout } from './facts.js';
import { betweenClassShares } from './measures/baselines.js';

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

/** Scores each list of a column's values against something that each of the same texts has. */
type Agreement = (own: number[], lists: readonly number[][], kind: Shuffleable['kind']) => number[];

const withAngles: Agreement = (angles, lists, kind) => {
  const circle = matrixFromRows(angles.map((angle) => [Math.cos(angle), Math.sin(angle)]));
  return kind === 'numbers' ? numericShares(circle, lists) : betweenClassShares(circle, lists);
};

function pairsWithin(keys: readonly number[]): number {
  const sorted = new Int32Array(keys).sort();
  let pairs = 0;
  for (let at = 1, before = 0; at < sorted.length; at++) {
    before = sorted[at] === sorted[at - 1] ? before + 1 : 0;
    pairs += before;
  }
  return pairs;
}

/** Cuts numbers into at most so many bands, by exact k-means. The `outer` ones at each end are drawn in, or an outlier would take a band. */
function bandsOf(values: readonly number[], count: number, outer: number): Map<number, number> {
  const sorted = values.toSorted((a, b) => a - b);
  const clipped = sorted.map((_, rank) => sorted[Math.min(sorted.length - 1 - outer, Math.max(outer, rank))]);
  const bands = ckmeans(clipped, Math.min(count, new Set(clipped).size));
  return new Map(bands.flatMap((own, band) => own.map(() => band)).map((band, rank) => [sorted[rank], band]));
}

/** This is the adjusted Rand index. A text in no cluster stands alone. */
const withClusters: Agreement = (members, lists, kind) => {
  const [{ length }, clusters] = [members, members.map((own, place) => (own < 0 ? -1 - place : own))];
  const together = pairsWithin(clusters);
  const sizes = Array.from(positionsByKey(members.filter((own) => own >= 0)).values(), (rows) => rows.length);
  const cut = (values: number[]) => bandsOf(values, sizes.length || 1, Math.floor(Math.min(length - 1, ...sizes) / 2));
  // A shuffle of items can shift a value, and then needs bands of its own.
  const known = kind === 'numbers' ? cut(lists[0]) : undefined;
  return lists.map((values) => {
    const bands = known && (values.every((value) => known.has(value)) ? known : cut(values));
    const classes = bands ? values.map((value) => bands.get(value) as number) : values;
    const alike = pairsWithin(classes);
    const chance = (together * alike) / binomial(length, 2);
    const both = pairsWithin(clusters.map((own, place) => own * length + classes[place]));
    return (both - chance) / ((together + alike) / 2 - chance) || 0;
  });
};

function beyondChance({ observed, nullMean }: ColumnLink): number {
  return (observed - Number(nullMean)) / (1 - Number(nullMean));
}

/** Each layer has any number of lists with an entry for each text. The correction is over all of them and all columns. */
function linksOf(
  layers: readonly number[][][],
  designs: ReadonlyMap<string, Shuffleable>,
  agreement: Agreement,
  seed: number,
): (ColumnLink[] | undefined)[] {
  if (layers.every(({ length }) => length === 0)) return [];
  const members = [...designs].flatMap(([column, design]) => {
    const { kind, rows, units } = design;
    const lists = valueShuffles(design, SHUFFLES, seededRandom(seed, `angles ${column}`));
    return layers.flatMap((all, layer) =>
      all.map((own, place) => ({
        ...statisticOf(
          agreement(
            rows.map((row) => own[row]),
            lists,
            kind,
          ),
        ),
        layer,
        about: { column, units, loop: all.length > 1 ? place + 1 : undefined },
      })),
    );
  });
  const tests = testFamily(members);
  const linksIn = (own: number): ColumnLink[] =>
    members.flatMap(({ layer, about }, member) => (layer === own ? [{ ...about, ...tests[member] }] : []));
  return range(layers.length).map((layer) =>
    layers[layer].length > 0 ? linksIn(layer).sort((a, b) => beyondChance(b) - beyondChance(a)) : undefined,
  );
}

/** Tests every usable column in the layers that have angles or clusters. `itemColumn` names the items of the `label` alone. */
export function columnLinks(
  layers: readonly LayerDetails[],
  layout: TextLayout,
  label: string,
  itemColumn: string | undefined,
  lengths: number[] | undefined,
): { byLayer: LayerDetails[]; unusableColumns?: { column: string; fault: string }[] } {
  const [angles, clusters] = [layers.map(anglesIn), layers.map((own) => (own.clusters ? [own.clusters.members] : []))];
  if ([...angles, ...clusters].every(({ length }) => length === 0)) return { byLayer: [] };
  const variables = Array.from(layout.columns, ([name, cells]) => variableOf(name, cells));
  const designs = new Map(
    variables
      .filter((own) => !faultOf(own))
      .map((own) => {
        const asked = itemColumn === NO_COLUMN || own.name === label ? itemColumn : undefined;
        return [own.name, linkDesign(own, layout, asked)] as const;
      }),
  );
  const ofAngles = linksOf(angles, designs, withAngles, layout.seed);
  const ofClusters = linksOf(clusters, designs, withClusters, layout.seed);
  // Positions alone can make either shape, whichever column goes with it.
  const withLength = (all: number[][], agreement: Agreement): number | undefined =>
    lengths && all.length > 0 ? maximum(all.flatMap((own) => agreement(own, [lengths], 'numbers'))) : undefined;
  return {
    byLayer: layers.map((_, layer) => ({
      angleColumns: ofAngles[layer],
      clusterColumns: ofClusters[layer],
      angleLength: withLength(angles[layer], withAngles),
      clusterLength: withLength(clusters[layer], withClusters),
    })),
    unusableColumns: variables.filter(faultOf).map((own) => ({ column: own.name, fault: faultOf(own) as string })),
  };
}
