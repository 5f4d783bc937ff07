/** Draws a cyclic column's centroids, joined in their order, with a panel for each layer. */
import type { Centroids } from '../../analysis/details.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import { inBatches, maximum, range, sum } from '../../core/arrays.js';
import { percent } from '../../core/words.js';
import { type Chart, chart } from '../kit/chart.js';
import { ringOutcome } from '../kit/findings/shape-words.js';
import { distinctNames, textWidth } from '../kit/text-width.js';
import { cycleColour } from './layer/map-figure.js';

const PANEL = { size: 170, columns: 5 };
/** The axes run this far either way, where the farthest centroid lies at 1. */
const REACH = 1.35;
/** A name is this many pixels high and at most this wide, and keeps this far from a point's middle. */
const NAME = { height: 10, widest: 64, clearance: 5 };
const MOST_NAMES = 12;
/** A name tries these turns in radians from straight outwards, and then a longer way from its point. */
const TURNS = [0, 0.5, -0.5, 1, -1, 1.6, -1.6, 2.3, -2.3, Math.PI];
const STEPS = [0, 8, 16, 26];

type Point = [x: number, y: number];
/** A box has its middle and half its sides. */
type Box = [x: number, y: number, across: number, down: number];

/** Turns and mirrors the points so that, in every panel, the order starts at the top and runs clockwise. */
function upright(positions: readonly number[]): Point[] {
  const points = [...inBatches(positions, 2)];
  const area = sum(
    points.map(
      ([x, y], place) => x * points[(place + 1) % points.length][1] - y * points[(place + 1) % points.length][0],
    ),
  );
  const bearings = points.map(([x, y]) => (area > 0 ? 1 : -1) * Math.atan2(y, x));
  const radii = points.map(([x, y]) => Math.hypot(x, y));
  return bearings.map((bearing, place) => {
    const [turn, radius] = [bearing - bearings[0], radii[place] / maximum(radii)];
    return [radius * Math.sin(turn), radius * Math.cos(turn)];
  });
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];
}

/** Puts each name at the nearest place that is free of points, links and other names. One that finds none is left to the legend. */
function placedNames(points: readonly Point[], names: readonly string[]): object[] {
  const pixel = (2 * REACH) / PANEL.size;
  const taken = points.map(([x, y]): Box => [x, y, 4 * pixel, 4 * pixel]);
  const links = points.flatMap(([x, y], place) => {
    const [nextX, nextY] = points[(place + 1) % points.length];
    const dots = Math.ceil(Math.hypot(nextX - x, nextY - y) / (3 * pixel));
    return range(dots).map((dot): Box => [x + ((nextX - x) * dot) / dots, y + ((nextY - y) * dot) / dots, 0, 0]);
  });
  return points.map(([x, y], place) => {
    const [across, down] = [textWidth(names[place], NAME.height) / 2 + 1, NAME.height / 2].map((side) => side * pixel);
    const candidates = STEPS.flatMap((step) =>
      TURNS.map((turn) => {
        const [bearing, way] = [Math.atan2(y, x) + turn, (NAME.clearance + step) * pixel];
        const [cos, sin] = [Math.cos(bearing), Math.sin(bearing)];
        const edge = Math.min(across / Math.abs(cos), down / Math.abs(sin));
        const box: Box = [x + (way + edge) * cos, y + (way + edge) * sin, across, down];
        return { box, ...(step > 0 && { _lineX: x + way * cos, _lineY: y + way * sin }) };
      }),
    );
    const isFree = (box: Box): boolean =>
      Math.abs(box[1]) + down <= REACH && ![...taken, ...links].some((other) => overlap(box, other));
    const free = names[place] && candidates.find(({ box }) => isFree(box));
    if (!free) return {};
    const { box, ...line } = free;
    taken.push(box);
    return { _name: names[place], _nameX: box[0], _nameY: box[1], ...line };
  });
}

function isNamed(_: string, place: number, { length }: readonly string[]): boolean {
  return place % Math.ceil(length / MOST_NAMES) === 0;
}

/** Three letters name a month or a day, unless two values would then look alike. */
function shortNames(values: readonly string[]): string[] {
  const starts = values.map((value) => (/^\p{L}+$/u.test(value) ? [...value].slice(0, 3).join('') : value));
  return distinctNames(new Set(starts).size === values.length ? starts : values, NAME.widest);
}

/** The table has the components as they were computed, and only the drawing turns them. */
function rowsOf(layer: LayerAnalysis, values: readonly string[], names: readonly string[]): object[] {
  const { positions, varianceShares, weakestLink } = layer.centroids as Centroids;
  const [points, varianceShown] = [upright(positions), varianceShares[0] + varianceShares[1]];
  const placed = placedNames(
    points,
    names.map((name, place) => (isNamed(name, place, names) ? name : '')),
  );
  return values.map((value, place) => {
    const [[_x, _y], [_nextX, _nextY]] = [points[place], points[(place + 1) % points.length]];
    return {
      ...{ layer: layer.layer, outcome: ringOutcome(layer), varianceShown, value, place },
      ...{ x: positions[2 * place], y: positions[2 * place + 1], startsWeakestLink: place === weakestLink },
      ...{ _x, _y, _nextX, _nextY, _entry: names[place], ...placed[place] },
      _panel: `${layer.layer}: ${ringOutcome(layer)} (${percent(varianceShown)})`,
    };
  });
}

export function ringCharts({ layers, cycle }: Analysis): Chart[] {
  const drawn = layers.filter(({ centroids }) => centroids);
  if (!cycle || drawn.length === 0) return [];
  const [domain, names] = [[-REACH, REACH], shortNames(cycle.values)];
  const colours = range(names.length).map((place) => cycleColour(place, names.length));
  const along = (field: string) =>
    ({ field, type: 'quantitative', scale: { domain, nice: false }, axis: null }) as const;
  return [
    chart('ring', 'The centroids of the cyclic column, joined in their order, in each layer', {
      title: {
        text: 'Centroids joined in their order',
        subtitle:
          'On their first two principal components, turned upright. In brackets: the share of variance shown. Dashed: the widest gap in all dimensions',
      },
      data: { values: drawn.flatMap((layer) => rowsOf(layer, cycle.values, names)) },
      facet: {
        field: '_panel',
        type: 'ordinal',
        sort: null,
        header: { title: null, labelFontSize: 12, labelPadding: 2 },
      },
      columns: PANEL.columns,
      spacing: 14,
      spec: {
        width: PANEL.size,
        height: PANEL.size,
        encoding: { x: along('_x'), y: along('_y') },
        layer: [
          {
            mark: { type: 'rule', strokeWidth: 1.5 },
            encoding: {
              x2: { field: '_nextX' },
              y2: { field: '_nextY' },
              color: { condition: { test: { field: 'outcome', equal: 'a ring' }, value: '#000000' }, value: '#999999' },
              strokeDash: {
                field: 'startsWeakestLink',
                type: 'nominal',
                scale: {
                  domain: [false, true],
                  range: [
                    [1, 0],
                    [3, 3],
                  ],
                },
                legend: null,
              },
            },
          },
          {
            transform: [{ filter: 'isValid(datum._lineX)' }],
            mark: { type: 'rule', color: '#555555', strokeWidth: 0.5 },
            encoding: { x2: { field: '_lineX' }, y2: { field: '_lineY' } },
          },
          {
            mark: { type: 'point', size: 60, opacity: 1, strokeWidth: 0 },
            encoding: {
              fill: {
                field: '_entry',
                type: 'nominal',
                scale: { domain: names, range: colours },
                legend: { title: null, columns: MOST_NAMES, symbolStrokeWidth: 0, values: names.filter(isNamed) },
              },
            },
          },
          {
            transform: [{ filter: 'datum._name' }],
            mark: { type: 'text', fontSize: NAME.height },
            encoding: { x: along('_nameX'), y: along('_nameY'), text: { field: '_name' } },
          },
        ],
      },
    }),
  ];
}
