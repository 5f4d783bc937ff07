/** Writes a file's homology as terminal text and as JSON. */

import { range } from '../../core/arrays.js';
import { type Matrix, rowOf } from '../../core/matrix.js';
import { counted, rounded, shortened } from '../../core/words.js';
import { barCount, COMPLEX_NAMES, namedRows } from '../../topology/diagram.js';
import type { DiagramDistance } from '../../topology/measures/matching.js';
import { LazyList } from '../json.js';
import { alignedTable, type CommandOutput } from '../terminal.js';
import type { FileHomologyResult as Result } from './file-diagrams.js';

const DIGITS = 5;
const CYCLE_CHARACTERS = 60;
/** A bound below this share of its distance is past the digits that are shown. */
const UNSEEN_ERROR = 1e-6;
const UNITS: Record<string, string> = {
  diameter: 'diameters',
  radian: 'diameters in radians',
  power: 'powers: squared radii minus weights',
};

function shown(value: number): string {
  return value === Infinity ? '∞' : rounded(value, DIGITS);
}

function heading({ complex, points = 0, dimensions, scale = 0, metric, threshold, unit, device }: Result): string {
  const values = `Values are ${UNITS[unit] ?? shortened(unit, 20)}; --json or --out lists every bar.`;
  if (!complex) return `Saved diagrams. ${values}`;
  const distance = metric === 'angular' ? 'angle' : metric === 'chord' ? 'chord' : 'distance';
  const cloud = `${counted(points, 'point')}${dimensions ? ` in ${dimensions}-D` : ''}, mean ${distance} ${shown(scale)}`;
  return `${COMPLEX_NAMES[complex]} persistence of ${cloud}${threshold === undefined ? '' : `, up to ${threshold}`}, on ${device}. ${values}`;
}

function barsTable({ measures, cutOff, threshold }: Result): string[][] {
  const ifCut = (cell: string): string[] => (threshold === undefined ? [] : [cell]);
  return [
    ['', 'bars', ...ifCut('cut off'), 'total length', 'longest finite', 'entropy'],
    ...measures.map(({ bars, totalPersistence, longestPersistence, entropy }, dimension) => [
      `H${dimension}`,
      String(bars),
      ...ifCut(String(cutOff[dimension].length)),
      ...[totalPersistence, longestPersistence, entropy].map(shown),
    ]),
  ];
}

function cyclesTable({ cycles, diagrams, cutOff, ids }: Result): string[][] {
  const rows = cycles.map(({ bar, rows }) => [
    shown(diagrams[1][2 * bar]),
    cutOff[1].includes(bar) ? 'cut off' : shown(diagrams[1][2 * bar + 1]),
    String(rows.length),
    shortened(
      rows.map((row) => ids?.[row] ?? row).join(ids?.some((id) => id.includes(' ')) ? ' | ' : ' '),
      CYCLE_CHARACTERS,
    ),
  ]);
  return [['longest loops: birth', 'death', 'points', ids ? 'ids' : 'rows, from 0'], ...rows];
}

function withBound({ distance, errorBound }: DiagramDistance): string {
  return errorBound > UNSEEN_ERROR * distance
    ? `${shown(distance - errorBound)} to ${shown(distance)}`
    : shown(distance);
}

function text(result: Result): string {
  const { counts, cycles, betti, distances, vectors, file } = result;
  const byDimension = (name: string, headings: string[], rows: (string | number)[][]): string =>
    alignedTable([headings, ...rows.map((cells, dimension) => [name + dimension, ...cells.map(String)])]);
  return [
    heading(result),
    counts &&
      alignedTable([
        ['', 'vertices', 'edges', 'triangles', 'tetrahedra'],
        ...(['alpha', 'rips'] as const).map((complex) => [COMPLEX_NAMES[complex], ...counts[complex].map(String)]),
      ]),
    alignedTable(barsTable(result)),
    cycles.length > 0 && alignedTable(cyclesTable(result), [3]),
    betti && byDimension('Betti ', ['diameter', ...betti.diameters.map(String)], betti.counts),
    distances &&
      byDimension(
        'H',
        ['', 'bottleneck', 'Wasserstein'],
        distances.map(({ bottleneck, wasserstein }) => [bottleneck, wasserstein].map(withBound)),
      ),
    vectors && !file && 'The vectors are given by --json, or by --out with .h5.',
    file && `Saved: ${file}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function nested(matrix: Matrix): number[][] {
  return range(matrix.rows).map((row) => Array.from(rowOf(matrix, row)));
}

function json(
  { diagrams, simplices, cycles, vectors, alphaSimplices, ids, ...rest }: Result,
  withSimplices: boolean,
): unknown {
  const named = (rows: ArrayLike<number>): (string | number)[] | null => namedRows(rows, ids);
  const listed = (all: Int32Array, width: number): LazyList =>
    LazyList.of(all.length / width, (bar) => named(all.subarray(bar * width, (bar + 1) * width)));
  function* complex(): Generator<unknown> {
    for (const { vertices, value } of alphaSimplices ?? []) yield [named(vertices), value];
  }
  return {
    ...rest,
    cycles: cycles.map(({ bar, rows }) => ({ bar, ids: named(rows) })),
    vectors: vectors && {
      ...vectors,
      byDimension: vectors.byDimension.map(({ betti, landscape, image }) => ({
        betti,
        landscape: nested(landscape),
        image: nested(image),
      })),
    },
    diagrams: diagrams.map((diagram) =>
      LazyList.of(barCount(diagram), (bar) => [diagram[2 * bar], diagram[2 * bar + 1]]),
    ),
    ...(withSimplices && {
      simplices: simplices?.map(({ birth, death }, dimension) => ({
        birth: listed(birth, dimension + 1),
        death: listed(death, dimension + 2),
      })),
    }),
    alphaSimplices: alphaSimplices && LazyList.from(complex()),
  };
}

export function ofFileHomology(result: Result, withSimplices: boolean): CommandOutput {
  return { text: () => text(result), json: () => json(result, withSimplices) };
}
