/** Figures of Shapley values: one text's waterfall, and over many texts importance, beeswarm and deletion. */
import { maximum, mean, positionsByKey, range, sum } from '../../core/arrays.js';
import { counted, rounded, shortened, signed } from '../../core/words.js';
import { type Explanation, isPartOfText, type Player, viewName } from '../../explain/explanation.js';
import { Z_95 } from '../../stats/intervals.js';
import { drawFigure, type Figure } from '../kit/figure.js';
import { AGAINST, NEUTRAL, PLOT_SIZE, TOWARDS } from '../kit/style.js';
import { type ExplanationStudy, meanDeletion, mostImportant, strongestFirst, towardsClass } from './attributions.js';

const WATERFALL_PLAYERS = 10;
const SUMMARY_PLAYERS = 12;
const MAX_CLASSES = 12;
const MAX_SWARM_TEXTS = 500;
const ROW_HEIGHT = 20;
const LABEL_LENGTH = 28;

/** Rows go by number from the top, since two players can have the same text. `rowLabels` names them. */
const ROWS = {
  field: 'row',
  type: 'ordinal',
  title: null,
  axis: { labelExpr: 'labels[datum.value]', labelLimit: 0, ticks: false, labelPadding: 6 },
} as const;

/** As a value, since inside an expression Vega would take words such as "if" for its own. */
function rowLabels(labels: string[]): { name: string; value: string[] }[] {
  return [{ name: 'labels', value: labels }];
}

function waterfallSteps(explanation: Explanation, by: string): { label: string; shap: number; error: number }[] {
  const players = strongestFirst(explanation);
  const rest = players.length > WATERFALL_PLAYERS + 1 ? players.splice(WATERFALL_PLAYERS) : [];
  const others = { label: counted(rest.length, `other ${by}`), shap: sum(rest.map(({ shap }) => shap)), error: 0 };
  return [
    ...players.map(({ text, shap, standardError }) => ({
      label: shortened(text, LABEL_LENGTH),
      shap,
      error: standardError,
    })),
    ...(rest.length > 0 ? [others] : []),
  ];
}

export function drawWaterfall(study: ExplanationStudy, index: number): Promise<Figure> {
  const explanation = study.explanations[index];
  const { id, target, baseValue, value } = explanation;
  const steps = waterfallSteps(explanation, study.by);
  const values = steps.map(({ shap, error }, row) => {
    const to = value - sum(steps.slice(0, row).map((above) => above.shap));
    const [from, low, high] = [to - shap, to - Z_95 * error, to + Z_95 * error];
    return { row, from, to, low, high, colour: shap < 0 ? AGAINST : TOWARDS, amount: signed(shap) };
  });
  const y = ROWS;
  const title = `Margin of ${shortened(target, LABEL_LENGTH)}`;
  const x = { type: 'quantitative', title, scale: { zero: false }, axis: { tickCount: 5 } } as const;
  return drawFigure(`${viewName(study)}-waterfall-${index + 1}`, `Text ${id}: from the base value to its margin`, {
    width: 260,
    height: ROW_HEIGHT * steps.length,
    title: {
      text: `Text ${shortened(id, LABEL_LENGTH)}`,
      subtitle: `From ${rounded(baseValue)} up the rows to ${rounded(value)}`,
    },
    params: rowLabels(steps.map(({ label }) => label)),
    data: { values },
    layer: [
      {
        data: { values: [{ end: baseValue }, { end: value }] },
        mark: { type: 'rule', color: NEUTRAL, strokeDash: [3, 3] },
        encoding: { x: { ...x, field: 'end' } },
      },
      {
        mark: { type: 'bar', height: ROW_HEIGHT - 6 },
        encoding: { y, x: { ...x, field: 'from' }, x2: { field: 'to' }, color: { field: 'colour', scale: null } },
      },
      { mark: { type: 'rule', color: 'black' }, encoding: { y, x: { ...x, field: 'low' }, x2: { field: 'high' } } },
      { mark: { type: 'text', align: 'left', x: 'width', dx: 8 }, encoding: { y, text: { field: 'amount' } } },
    ],
  });
}

function drawImportance(study: ExplanationStudy, label: number, texts: Player[][]): Promise<Figure> {
  const important = mostImportant(texts, SUMMARY_PLAYERS);
  const title = `Towards ${shortened(study.classes[label], LABEL_LENGTH)}`;
  return drawFigure(`${viewName(study)}-class-${label + 1}`, `${title}: the ${study.by}s that add most`, {
    width: study.by === 'word' ? 230 : 160,
    height: PLOT_SIZE.height,
    title: { text: title, subtitle: `${counted(texts.length, 'text')}; occurrences in brackets` },
    data: { values: important.map(({ shap }, row) => ({ row, shap })) },
    params: rowLabels(important.map(({ text, occurrences }) => `${shortened(text, LABEL_LENGTH)} (${occurrences})`)),
    mark: { type: 'bar', color: TOWARDS },
    encoding: {
      y: ROWS,
      x: { field: 'shap', type: 'quantitative', title: 'Sum of values / texts', axis: { tickCount: 4 } },
    },
  });
}

/** One dimension's points. Those that would overlap are stacked to either side of its line. */
function swarm(points: Player[], row: number, binWidth: number): object[] {
  const coordinates = points.map(({ coordinate }) => coordinate as number);
  const [low, high] = [-maximum(coordinates.map((value) => -value)), maximum(coordinates)];
  const bins = [...positionsByKey(points.map(({ shap }) => Math.round(shap / binWidth))).values()];
  const spacing = Math.min(0.2, 0.8 / maximum(bins.map(({ length }) => length)));
  return bins.flatMap((positions) =>
    positions.map((position, place) => ({
      shap: points[position].shap,
      y: row + spacing * (place - (positions.length - 1) / 2),
      coordinate: high > low ? (coordinates[position] - low) / (high - low) : 0.5,
    })),
  );
}

function drawBeeswarm(study: ExplanationStudy, label: number, all: Player[][]): Promise<Figure> {
  const texts = all.slice(0, MAX_SWARM_TEXTS);
  const size = (points: Player[]): number => mean(points.map(({ shap }) => Math.abs(shap)));
  const dimensions = texts[0]
    .map((_, dimension) => texts.map((players) => players[dimension]))
    .sort((a, b) => size(b) - size(a))
    .slice(0, SUMMARY_PLAYERS);
  const binWidth = maximum(dimensions.flat().map(({ shap }) => Math.abs(shap))) / 30 || 1;
  const title = `${study.layer ? `Layer ${study.layer}` : 'Features'}: towards ${shortened(study.classes[label], LABEL_LENGTH)}`;
  return drawFigure(
    `${viewName(study)}-beeswarm-${label + 1}`,
    `${title}: each text's value on the leading ${study.by}s`,
    {
      width: PLOT_SIZE.width,
      height: 26 * dimensions.length,
      title: { text: title, subtitle: `A point for each of ${counted(texts.length, 'text')}` },
      data: { values: dimensions.flatMap((points, row) => swarm(points, row, binWidth)) },
      params: rowLabels(dimensions.map(([{ text }]) => text)),
      mark: { type: 'circle', size: 24, opacity: 0.9 },
      encoding: {
        x: { field: 'shap', type: 'quantitative', title: 'Shapley value', axis: { tickCount: 5 } },
        y: {
          field: 'y',
          type: 'quantitative',
          title: null,
          scale: { domain: [dimensions.length - 0.5, -0.5], nice: false },
          axis: { ...ROWS.axis, values: range(dimensions.length) },
        },
        color: {
          field: 'coordinate',
          type: 'quantitative',
          scale: { domain: [0, 0.5, 1], range: [AGAINST, '#bbbbbb', TOWARDS], interpolate: 'lab' },
          legend: {
            title: study.layer ? 'Coordinate' : 'Value',
            values: [0, 1],
            labelExpr: "datum.value ? 'high' : 'low'",
          },
        },
      },
    },
  );
}

function drawDeletion(study: ExplanationStudy): Promise<Figure> {
  const orders = { ranked: 'Largest value first', random: 'Random order' };
  return drawFigure(`${viewName(study)}-deletion`, `The mean margin as ${study.by}s are removed`, {
    ...PLOT_SIZE,
    title: { text: 'Deletion curve', subtitle: `Mean over ${counted(study.explanations.length, 'text')}` },
    data: {
      values: meanDeletion(study.explanations).flatMap(({ share, ranked, random }) => [
        { share, margin: ranked, order: orders.ranked },
        { share, margin: random, order: orders.random },
      ]),
    },
    mark: { type: 'line', point: true },
    encoding: {
      x: { field: 'share', type: 'quantitative', title: `Share of ${study.by}s removed`, axis: { format: '%' } },
      y: { field: 'margin', type: 'quantitative', title: 'Margin of the explained class' },
      color: { field: 'order', scale: { domain: Object.values(orders), range: [TOWARDS, NEUTRAL] }, title: null },
    },
  });
}

/** A figure for each of the classes with the most texts, and the deletion curve. */
export function drawSummaries(study: ExplanationStudy): Promise<Figure[]> {
  const { by, classes, explanations } = study;
  const byClass = classes
    .map((name, label) => ({ label, texts: towardsClass(name, classes, explanations) }))
    .filter(({ texts }) => texts.length > 0)
    .sort((a, b) => b.texts.length - a.texts.length)
    // The beeswarms of two classes are mirror images.
    .slice(0, !isPartOfText(by) && classes.length === 2 ? 1 : MAX_CLASSES);
  const draw = isPartOfText(by) ? drawImportance : drawBeeswarm;
  return Promise.all([
    ...byClass.map(({ label, texts }) => draw(study, label, texts)),
    ...(by === 'feature' ? [] : [drawDeletion(study)]),
  ]);
}
