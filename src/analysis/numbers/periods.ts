/**
 * Finds the periods of a number's centroids: peaks of their spectrum that stand out from the frequencies on both sides.
 * A frequency is counted in cycles over the whole stretch of values.
 */
import { maximum, mean, range, sum } from '../../core/arrays.js';
import { eigenpairsOf, orthonormalise } from '../../core/factors.js';
import {
  addMultiple,
  centred,
  dot,
  type Matrix,
  matrixFromRows,
  rowOf,
  rowProducts,
  scaled,
  selectRows,
  transpose,
} from '../../core/matrix.js';
import { type ChiSquaredTerm, chanceOverZero } from '../../stats/quadratic-form.js';
import { LEAST_P, LEVEL } from '../../stats/significance.js';
import type { Period } from '../details.js';
import { numberCentroids } from '../layer.js';
import { NO_DRAWS_NEEDED, type TestMethod } from '../test-method.js';
import { type DenseStretch, logarithmsOf } from './number-line.js';
import { planeOf } from './plane.js';

/** A peak is set against this many whole cycles on each side. */
const BESIDE = 5;
const NARROW = 2;
/** What all the neighbours have in directions of their own is taken to spread over this many times as many. */
const OF_FLOOR = 3;
/** A shoulder of a smooth spectrum can be twice the mean of its sides, but is hardly above the higher one. */
const OVER_HIGHER_SIDE = 1.3;
/** A lower peak could not pass, and is not tested. */
const LEAST_RATIO = 1.4;
/** Where values are missing, slow changes leak into every frequency. So up to this many cycles are taken out with the trend. */
const SLOW_CYCLES = 6;
/** Below this share of the variance, float32's rounding has periods of its own. */
const LEAST_SHARE = 1e-8;

function isNear(cycles: number, other: number): boolean {
  return Math.abs(cycles - other) < 1;
}

class Spectrum {
  /** These run from 0 to nearly 1 along the stretch. */
  private readonly places: number[];
  private readonly trend: number[][];
  /** This is [width, values]. */
  readonly coordinates: Matrix;
  private readonly highest: number;
  private readonly total: number;

  constructor(values: number[], { step, length }: DenseStretch, centroids: Matrix) {
    this.places = values.map((value) => (value - values[0] + step / 2) / length);
    this.trend = [values.map(() => 1), this.places, logarithmsOf(values)];
    this.coordinates = transpose(centroids);
    this.highest = length / step / 2;
    this.total = dot(centroids.data, centroids.data);
  }

  /** Gives each frequency's power for one of its cosine and sine, once the trend is out. */
  powers(frequencies: readonly number[]): number[] {
    const trend = orthonormalise(matrixFromRows(this.trend));
    const bases = frequencies.map((cycles) => this.extended(trend, [cycles]).added);
    const parts = rowProducts(matrixFromRows(bases.flat()), this.coordinates);
    let row = 0;
    return bases.map((basis) => mean(basis.map(() => dot(rowOf(parts, row), rowOf(parts, row++)))) || 0);
  }

  /** Among the slowest frequencies, a smooth curve fills the far end of a wide window. So a narrow one is tried there too. */
  peakAt(cycles: number, known: readonly number[]): Pick<Period, 'ratio' | 'share' | 'p'> {
    const reaches = cycles < 3 * BESIDE ? [BESIDE, NARROW] : [BESIDE];
    const [best] = reaches.map((reach) => this.test(cycles, reach, known)).sort((a, b) => a.p - b.p);
    return { ...best, p: reaches.length * best.p };
  }

  /**
   * The null is that the peak's coefficients are drawn like those beside it. How widely their power varies depends on how many
   * directions share it, which the same neighbours tell.
   * Peaks that are `known` are taken out first, or they would hide this one.
   */
  private test(cycles: number, reach: number, known: readonly number[]): Pick<Period, 'ratio' | 'share' | 'p'> {
    const below = range(reach)
      .map((step) => cycles - step - 1)
      .filter((own) => own > 0.75);
    const above = range(BESIDE)
      .map((step) => cycles + step + 1)
      .filter((own) => own < this.highest + 0.01 || cycles > this.highest + 0.01);
    // What one side lacks at the highest frequency, the other makes up.
    const further = range(BESIDE - above.length)
      .map((step) => cycles - BESIDE - step - 1)
      .filter((own) => own > 3);
    const slow = range(Math.max(0, Math.floor(2 * Math.min(SLOW_CYCLES, Math.min(...below, ...further) - 1.5))));
    let basis = orthonormalise(
      matrixFromRows([
        ...this.trend,
        ...slow.map((half) => this.places.map((place) => Math.cos(Math.PI * (half + 1) * place))),
      ]),
    );
    basis = this.extended(basis, known).all;
    const [own, ...sides] = [
      [cycles],
      above.length > 2 ? below : [...below, ...above, ...further],
      above.length > 2 ? [...above, ...further] : [],
    ].map((frequencies) => {
      const { all, added } = this.extended(basis, frequencies);
      basis = all;
      return added.length > 0 ? rowProducts(matrixFromRows(added), this.coordinates) : undefined;
    });
    const beside = sides.filter((side) => side !== undefined);
    if (!own || beside.length === 0) return { ratio: 1, share: 0, p: 1 };
    const levelOf = ({ rows, data }: Matrix): number => dot(data, data) / rows;
    const [power, levels] = [levelOf(own), beside.map(levelOf)];
    const floor = Math.max(mean(levels), (LEAST_SHARE * this.total) / this.places.length);
    const [ratio, share] = [power / floor, Math.max(0, (own.rows * (power - floor)) / this.total)];
    if (power < OVER_HIGHER_SIDE * maximum(levels) || share < LEAST_SHARE) return { ratio, share, p: 1 };
    const pooled = matrixFromRows(
      beside
        .map((side) => scaled(side, side.rows ** -0.5))
        .flatMap((side) => range(side.rows).map((row) => rowOf(side, row))),
    );
    const freedom = beside.length ** 2 / sum(beside.map(({ rows }) => 1 / rows));
    const variances = eigenpairsOf(rowProducts(pooled, pooled), 0).values;
    const least = Math.max(variances[variances.length - 1], 1e-12 * floor);
    const directions = [
      ...variances.map((variance) => [variance - least, 1]),
      [least / OF_FLOOR, OF_FLOOR * variances.length],
    ];
    const terms = directions.flatMap(([variance, count]): ChiSquaredTerm[] => [
      [variance / own.rows, count * own.rows],
      [(-ratio * variance) / freedom, count * freedom],
    ]);
    return { ratio, share, p: chanceOverZero(terms) };
  }

  /** Adds waves to an orthonormal basis. One that the values cannot tell from those before it adds nothing. */
  private extended(basis: Matrix, frequencies: readonly number[]): { all: Matrix; added: Float64Array[] } {
    const rows = range(basis.rows).map((row) => rowOf(basis, row));
    for (const cycles of frequencies)
      for (const wave of [Math.cos, Math.sin]) {
        const own = Float64Array.from(this.places, (place) => wave(2 * Math.PI * cycles * (place - this.places[0])));
        for (const other of rows) addMultiple(own, -dot(own, other), other);
        const size = dot(own, own);
        if (size > 1e-4 * own.length) rows.push(own.map((value) => value / Math.sqrt(size)));
      }
    return { all: matrixFromRows(rows), added: rows.slice(basis.rows) };
  }
}

/** Gives each frequency's power over the mean of its two sides'. */
function ratiosOf(frequencies: readonly number[], powers: readonly number[]): number[] {
  return frequencies.map((cycles, at) => {
    const sides = [-1, 1].map((side) =>
      powers.filter(
        (_, other) =>
          !isNear(cycles, frequencies[other]) &&
          Math.abs(frequencies[other] - cycles - (side * BESIDE) / 2) <= BESIDE / 2,
      ),
    );
    return powers[at] / mean(sides.filter(({ length }) => length > 0).map(mean)) || 0;
  });
}

/** Names the longest period that passes, of which each is a harmonic. */
function withHarmonics(periods: Period[], length: number): Period[] {
  return periods.map((own) => {
    const fundamental = periods.find(({ period, significant }) => {
      const times = Math.round(period / own.period);
      return significant && times > 1 && Math.abs(length / own.period - (times * length) / period) < 1 / 3;
    });
    return { ...own, harmonicOf: fundamental?.period };
  });
}

export const periodsTest: TestMethod<'periodicShare' | 'periodRatio', { peaks: Period[]; length: number }> = {
  over: 'numbers',
  opens: true,
  plan: NO_DRAWS_NEEDED,
  measures: ['periodicShare', 'periodRatio'],
  controls: { finds: ['period'] },
  observe(layer) {
    const [all, stretch] = [numberCentroids(layer), layer.numbers?.stretch];
    if (!all || !layer.numbers || !stretch) return undefined;
    const { from, to, length, periods } = stretch;
    const [values, centroids] = [layer.numbers.values.slice(from, to), centred(selectRows(all, range(to).slice(from)))];
    const [spectrum, frequencies] = [
      new Spectrum(values, stretch, centroids),
      periods.map((period) => length / period),
    ];
    const powers = spectrum.powers(frequencies);
    const ratios = ratiosOf(frequencies, powers);
    const isTop = (at: number): boolean =>
      frequencies.every((other, place) => !isNear(frequencies[at], other) || powers[place] <= powers[at]);
    const tops = range(periods.length).filter((at) => ratios[at] >= LEAST_RATIO && isTop(at));
    const tried = new Map<number, Pick<Period, 'ratio' | 'share' | 'p'>>();
    const passing = (): number[] => tops.filter((at) => periods.length * Number(tried.get(at)?.p) <= LEVEL);
    // Each peak that passes may uncover another.
    for (let before = -1; before < passing().length; ) {
      before = passing().length;
      for (const at of tops.toSorted((a, b) => ratios[b] - ratios[a]))
        tried.set(
          at,
          spectrum.peakAt(
            frequencies[at],
            passing().flatMap((own) => (own === at ? [] : frequencies[own])),
          ),
        );
    }
    const peaks = tops.map((at): Period => {
      const own = tried.get(at) as Period;
      const p = Math.max(LEAST_P, Math.min(1, periods.length * own.p));
      const plane =
        p <= LEVEL ? planeOf(values, centroids, spectrum.coordinates, periods[at], layer.settings.seed) : undefined;
      return { ...own, period: periods[at], p, significant: false, plane };
    });
    const highest = maximum([1, ...peaks.map(({ ratio }) => ratio)]);
    return {
      statistics: [{ observed: highest, drawn: [], p: Math.min(1, ...peaks.map(({ p }) => p)) }],
      measures: { periodRatio: highest },
      details: { spectrum: ratios.map((ratio) => Number(Math.min(1e9, ratio).toPrecision(3))) },
      kept: { peaks, length },
    };
  },
  conclude([test], { peaks, length }, _, layers) {
    const periods = peaks.map((peak) => {
      const p = Math.min(1, layers * peak.p);
      return { ...peak, p, significant: p <= LEVEL, plane: p <= LEVEL ? peak.plane : undefined };
    });
    const periodicShare = sum(periods.map(({ share, significant }) => (significant ? share : 0)));
    return { test, measures: { periodicShare }, details: { periods: withHarmonics(periods, length) } };
  },
};
