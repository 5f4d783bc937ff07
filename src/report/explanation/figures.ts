/** Figures of Shapley values: one text's waterfall, and over many texts importance, beeswarm and deletion. */

import { maximum, positionsByKey, sum } from '../../core/arrays.js';
import { brief, counted, rounded, signed } from '../../core/words.js';
import { type Explanation, isPartOfText, isReason, type Player, viewName } from '../../explain/explanation.js';
import { Z_95 } from '../../stats/intervals.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { legendOf } from '../kit/legend.js';
import { sidesOf } from '../kit/sides.js';
import { NEUTRAL, PLOT_SIZE } from '../kit/style.js';
import { cutToWidth, distinctNames } from '../kit/text-width.js';
import {
  type ExplanationStudy,
  meanDeletion,
  mostImportant,
  shownName,
  strongestFirst,
  type TextValues,
  towardsClass,
} from './attributions.js';
import { occurrence, pairName, strongestPairs } from './pairs.js';

const WATERFALL_PLAYERS = 10;
const PAIRS_SHOWN = 6;
const SUMMARY_PLAYERS = 12;
const MAX_CLASSES = 12;
const MAX_SWARM_TEXTS = 500;
const ROW_HEIGHT = 20;
const LABEL_LENGTH = 28;
/** In pixels. */
const NAME_WIDTH = 190;

/** Rows are placed by rank, since two players can have the same text. `rowLabels` names them. */
const ROWS = {
  field: 'rank',
  type: 'ordinal',
  title: null,
  axis: { labelExpr: 'labels[datum.value - 1]', labelLimit: 0, ticks: false, labelPadding: 6 },
} as const;

/** Labels are passed as a parameter, since Vega would parse a word such as "if" inside an expression. */
function rowLabels(labels: string[]): { name: string; value: string[] }[] {
  return [{ name: 'labels', value: labels }];
}

/** Gives the colour of the bars with its key, and the `_side` that a value takes. */
function bySign({ classes }: ExplanationStudy, target: string) {
  const { towards, against } = sidesOf(classes, target);
  const domain = distinctNames([towards.meaning, against.meaning], NAME_WIDTH + 40);
  const scale = { domain, range: [towards.colour, against.colour] };
  return {
    color: { field: '_side', type: 'nominal', scale, legend: legendOf(domain, 260) } as const,
    sideOf: (value: number): string => domain[Number(value < 0)],
  };
}

function errorsKey(rows: readonly { standardError?: number }[]): string[] {
  return rows.some(({ standardError }) => standardError) ? ['Black lines: 95% intervals'] : [];
}

function className({ classes }: ExplanationStudy, target: string): string {
  return distinctNames(classes, NAME_WIDTH)[classes.indexOf(target)];
}

/** Draws each row's interval from `low` to the field `high`, and writes its entry of the parameter `amounts` beside it. */
function errorsAndAmounts(low: ReturnType<typeof numericAxis>) {
  return [
    { mark: { type: 'rule', color: 'black' }, encoding: { y: ROWS, x: low, x2: { field: 'high' } } },
    {
      mark: { type: 'text', align: 'left', x: 'width', dx: 8 },
      encoding: { y: ROWS, text: { value: { expr: 'amounts[datum.rank - 1]' } } },
    },
  ] as const;
}

/** The weakest players are summed into one step, which has no standard error. */
function waterfallSteps(
  explanation: Explanation,
  by: string,
): { text: string; shap: number; standardError?: number; coordinate?: number; start?: number | null }[] {
  const players = strongestFirst(explanation);
  if (players.length <= WATERFALL_PLAYERS + 1) return players;
  const rest = players.splice(WATERFALL_PLAYERS);
  return [...players, { text: counted(rest.length, `other ${by}`), shap: sum(rest.map(({ shap }) => shap)) }];
}

export function waterfallChart(study: ExplanationStudy, index: number): Chart {
  const explanation = study.explanations[index];
  const { id, target, baseValue, value } = explanation;
  const steps = waterfallSteps(explanation, study.by);
  const { color, sideOf } = bySign(study, target);
  const values = steps.map(({ text, shap, standardError, coordinate }, row) => {
    const to = value - sum(steps.slice(0, row).map((above) => above.shap));
    const interval =
      standardError === undefined ? {} : { low: to - Z_95 * standardError, high: to + Z_95 * standardError };
    return {
      id,
      target,
      rank: row + 1,
      player: text,
      ...(coordinate !== undefined && { coordinate }),
      shap,
      standardError,
      from: to - shap,
      to,
      _side: sideOf(shap),
      ...interval,
    };
  });
  const x = (field: string) => numericAxis(field, `Margin of ${className(study, target)}`, { zero: false });
  return chart(`${viewName(study)}-waterfall-${index + 1}`, `Text ${id}: from the base value to its margin`, {
    width: 260,
    height: ROW_HEIGHT * steps.length,
    title: {
      text: `Text ${cutToWidth(id, NAME_WIDTH)}`,
      subtitle: [`From ${rounded(baseValue)} at the bottom to ${rounded(value)}`, ...errorsKey(steps)],
    },
    params: [
      ...rowLabels(
        steps.map(({ text, coordinate, start }) =>
          coordinate === undefined
            ? cutToWidth(text, NAME_WIDTH) + occurrence(explanation, start)
            : `${cutToWidth(shownName(study, text), NAME_WIDTH)} = ${brief(coordinate)}`,
        ),
      ),
      { name: 'amounts', value: steps.map(({ shap }) => signed(shap)) },
    ],
    data: { values },
    layer: [
      {
        data: { values: [{ end: baseValue }, { end: value }] },
        mark: { type: 'rule', color: NEUTRAL, strokeDash: [3, 3] },
        encoding: { x: x('end') },
      },
      {
        mark: { type: 'bar', height: ROW_HEIGHT - 6 },
        encoding: { y: ROWS, x: x('from'), x2: { field: 'to' }, color },
      },
      ...errorsAndAmounts(x('low')),
    ],
  });
}

/** Gives no chart for a text without pairs. */
export function pairCharts(study: ExplanationStudy, index: number): Chart[] {
  const explanation = study.explanations[index];
  const { id, target, interactions = [] } = explanation;
  const pairs = strongestPairs(explanation, PAIRS_SHOWN);
  if (pairs.length === 0) return [];
  const { color, sideOf } = bySign(study, target);
  const values = pairs.map(({ texts: [first, second], value, standardError }, row) => ({
    ...{ id, target, rank: row + 1, first, second, value, standardError, _side: sideOf(value) },
    ...{ low: value - Z_95 * standardError, high: value + Z_95 * standardError },
  }));
  const x = (field: string) => numericAxis(field, `Interaction, towards ${className(study, target)}`);
  return [
    chart(`${viewName(study)}-pairs-${index + 1}`, `Text ${id}: the pairs of ${study.by}s that interact most`, {
      width: 260,
      height: ROW_HEIGHT * pairs.length,
      title: {
        text: 'The strongest pairs',
        subtitle: [
          `Text ${cutToWidth(id, NAME_WIDTH)}: ${pairs.length} of ${interactions.length}`,
          ...errorsKey(pairs),
        ],
      },
      params: [
        ...rowLabels(pairs.map((pair) => pairName(pair, LABEL_LENGTH / 2 + 4))),
        { name: 'amounts', value: pairs.map(({ value }) => signed(value)) },
      ],
      data: { values },
      layer: [
        {
          mark: { type: 'bar', height: ROW_HEIGHT - 6 },
          encoding: { y: ROWS, x: x('value'), color },
        },
        ...errorsAndAmounts(x('low')),
      ],
    }),
  ];
}

function importanceChart(study: ExplanationStudy, label: number, texts: TextValues[]): Chart {
  const important = mostImportant(texts, SUMMARY_PLAYERS);
  const target = study.classes[label];
  const title = `Towards ${className(study, target)}`;
  return chart(`${viewName(study)}-class-${label + 1}`, `${title}: the ${study.by}s that add most`, {
    width: study.by === 'word' ? 230 : 160,
    height: PLOT_SIZE.height,
    title: { text: title, subtitle: `${counted(texts.length, 'text')}; occurrences in brackets` },
    data: { values: important.map(({ text, ...rest }, row) => ({ target, rank: row + 1, player: text, ...rest })) },
    params: rowLabels(
      distinctNames(
        important.map(({ text }) => text),
        NAME_WIDTH,
      ).map((name, row) => `${name} (${important[row].occurrences})`),
    ),
    mark: { type: 'bar', color: sidesOf(study.classes, target).towards.colour },
    encoding: { y: ROWS, x: numericAxis('shap', 'Sum of values / texts', {}, { tickCount: 4 }) },
  });
}

type SwarmPoint = Player & { id: string; target: string };

/** Lays out one dimension's points. Points that would overlap are stacked to either side of its line. */
function swarm(points: SwarmPoint[], rank: number, binWidth: number): object[] {
  const coordinates = points.map(({ coordinate }) => coordinate as number);
  const [low, high] = [-maximum(coordinates.map((value) => -value)), maximum(coordinates)];
  const bins = [...positionsByKey(points.map(({ shap }) => Math.round(shap / binWidth))).values()];
  const spacing = Math.min(0.2, 0.8 / maximum(bins.map(({ length }) => length)));
  return bins.flatMap((positions) =>
    positions.map((position, place) => {
      const { id, target, text, shap, coordinate } = points[position];
      const scaledCoordinate = high > low ? (coordinates[position] - low) / (high - low) : 0.5;
      const y = rank + spacing * (place - (positions.length - 1) / 2);
      return { id, target, rank, player: text, shap, coordinate, scaledCoordinate, y };
    }),
  );
}

function beeswarmChart(study: ExplanationStudy, label: number, all: TextValues[]): Chart {
  const texts = all.slice(0, MAX_SWARM_TEXTS);
  const size = (points: Player[]): number => sum(points.map(({ shap }) => Math.abs(shap)));
  const target = study.classes[label];
  const dimensions = texts[0].players
    .map((_, dimension) => texts.map(({ id, players }) => ({ ...players[dimension], id, target })).filter(isReason))
    .filter(({ length }) => length > 0)
    .sort((a, b) => size(b) - size(a))
    .slice(0, SUMMARY_PLAYERS);
  const ranks = dimensions.map((_, row) => row + 1);
  const binWidth = maximum(dimensions.flat().map(({ shap }) => Math.abs(shap))) / 30 || 1;
  const title = `${study.layer ? `Layer ${study.layer}` : 'Features'}: towards ${className(study, target)}`;
  const description = `${title}: each text's value on the leading ${study.by}s`;
  return chart(`${viewName(study)}-beeswarm-${label + 1}`, description, {
    width: PLOT_SIZE.width,
    height: 26 * dimensions.length,
    title: { text: title, subtitle: `A point for each of ${counted(texts.length, 'text')}` },
    data: { values: dimensions.flatMap((points, row) => swarm(points, row + 1, binWidth)) },
    params: rowLabels(
      distinctNames(
        dimensions.map(([{ text }]) => shownName(study, text)),
        NAME_WIDTH,
      ),
    ),
    mark: { type: 'circle', size: 24, opacity: 0.9 },
    encoding: {
      x: numericAxis('shap', 'Shapley value'),
      y: numericAxis('y', null, { domain: [ranks.length + 0.5, 0.5], nice: false }, { ...ROWS.axis, values: ranks }),
      color: {
        field: 'scaledCoordinate',
        type: 'quantitative',
        scale: { domain: [0, 1], scheme: 'viridis' },
        legend: {
          title: study.layer ? 'Coordinate' : 'Value',
          values: [0, 1],
          labelExpr: "datum.value ? 'high' : 'low'",
        },
      },
    },
  });
}

function deletionChart(study: ExplanationStudy): Chart {
  const orders = { ranked: 'Largest value first', random: 'Random order' };
  return chart(`${viewName(study)}-deletion`, `The mean margin as ${study.by}s are removed`, {
    ...PLOT_SIZE,
    title: { text: 'Deletion curve', subtitle: `Mean over ${counted(study.explanations.length, 'text')}` },
    data: {
      values: meanDeletion(study.explanations).flatMap(({ share, ranked, random }) => [
        { order: orders.ranked, shareRemoved: share, margin: ranked },
        { order: orders.random, shareRemoved: share, margin: random },
      ]),
    },
    mark: { type: 'line', point: true },
    encoding: {
      x: { field: 'shareRemoved', type: 'quantitative', title: `Share of ${study.by}s removed`, axis: { format: '%' } },
      y: { field: 'margin', type: 'quantitative', title: 'Margin of the explained class' },
      color: { field: 'order', scale: { domain: Object.values(orders), range: ['#000000', '#aaaaaa'] }, title: null },
    },
  });
}

/** A figure for each of the classes with the most texts, and the deletion curve. */
export function summaryCharts(study: ExplanationStudy): Chart[] {
  const { by, classes, explanations } = study;
  const byClass = classes
    .map((name, label) => ({ label, texts: towardsClass(name, classes, explanations) }))
    .filter(({ texts }) => texts.length > 0)
    // The beeswarms of two classes are mirror images. A detector's shapes are towards the second too.
    .filter(({ label }) => isPartOfText(by) || classes.length > 2 || label === 1)
    .sort((a, b) => b.texts.length - a.texts.length)
    .slice(0, MAX_CLASSES);
  const classChart = isPartOfText(by) ? importanceChart : beeswarmChart;
  // Positions have nothing in common from text to text.
  const charts = (study.hidesWords && isPartOfText(by) ? [] : byClass).map(({ label, texts }) =>
    classChart(study, label, texts),
  );
  return by === 'feature' ? charts : [...charts, deletionChart(study)];
}
