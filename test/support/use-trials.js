// Simulated classifiers, whose use of a column is known. They are linear, so the passes need no network.
import { variableOf } from '../../dist/analysis/columns.js';
import { groupOfRows, permutedLabels } from '../../dist/analysis/design.js';
import { classDesigns } from '../../dist/analysis/facts.js';
import { range } from '../../dist/core/arrays.js';
import { addMultiple, dot, matrixFromRows, rowOf } from '../../dist/core/matrix.js';
import { gaussian, shuffled } from '../../dist/core/random.js';
import { EDITS, Editor } from '../../dist/intervene/editor.js';
import { effectsOf } from '../../dist/intervene/effects.js';
import { steerRing } from '../../dist/intervene/ring-use.js';
import { groupedFolds } from '../../dist/stats/folds.js';

const WIDTH = 40;
const LAYERS = ['01', '02', '03'];

function edited(state, { shift, basis }) {
  const result = state.map((value, axis) => value + shift[axis]);
  for (const row of range(basis?.rows ?? 0)) addMultiple(result, -dot(state, rowOf(basis, row)), rowOf(basis, row));
  return result;
}

/**
 * Coordinate 0 is wide and decides the answer, with the label `gap` deviations apart along it. Coordinate 1 holds the column,
 * and counts with the weight `lean`. With the chance `overlap`, the column copies the label. With `items`, the texts repeat
 * that many, which have the label and the column, and a part of each state.
 */
export function useTrial(
  random,
  { texts = 200, items = texts, gap = 1, lean = 0, overlap = 0, within = false, wide = 30 } = {},
) {
  const rows = range(texts);
  const truths = rows.map((row) => (row % items) % 2);
  const halves = items < texts && shuffled(truths.slice(0, items), random);
  const column = truths.map((label, row) =>
    random() < overlap ? label : halves ? halves[row % items] : Number(random() < 0.5),
  );
  const noise = () => range(WIDTH).map(() => gaussian(random));
  const ofItems = halves && range(items).map(noise);
  const states = matrixFromRows(
    rows.map((row) => {
      const state = ofItems ? noise().map((value, axis) => 0.4 * value + ofItems[row % items][axis]) : noise();
      return state.with(0, wide * (state[0] + gap * (truths[row] - 0.5))).with(1, state[1] + 3 * (column[row] - 0.5));
    }),
  );
  const reader = new Float64Array(WIDTH).fill(1 / wide, 0, 1).fill(lean, 1, 2);
  const names = column.map(String);
  const layout = { columns: new Map([['word', rows.map((row) => `w${row % items}`)]]), groups: rows, seed: 0 };
  const design = {
    ...classDesigns(names, variableOf('column', names), layout).design,
    strata: within ? truths : undefined,
  };
  const seed = Math.floor(1e9 * random());
  const editor = new Editor(
    { ...design, classes: 2, shuffle: (own) => permutedLabels(design, own), seed },
    new Map(LAYERS.map((layer) => [layer, states])),
  );
  const logitsOf = (stateAt) => matrixFromRows(rows.map((row) => [0, dot(reader, stateAt(row))]));
  const logits = { untouched: logitsOf((row) => rowOf(states, row)) };
  const editsAt = rows.map((row) => editor.editsOf(row));
  for (const layer of LAYERS) {
    const edits = editsAt.map((own) => own(layer));
    for (const name of EDITS)
      logits[`${layer}/${name}`] = logitsOf((row) => edited(rowOf(states, row), edits[row][name]));
  }
  const { layers } = effectsOf({ layers: LAYERS, logits, design, groups: groupOfRows(design), truths });
  return {
    used: layers.some(({ used }) => used),
    movesMargin: layers.some(({ movesMargin }) => movesMargin),
    needed: layers.some(({ needed }) => needed),
    beatsRandom: layers.some(({ overRandom }) => overRandom.interval[0] > 0),
  };
}

/**
 * Each value has a point on a circle of this `radius`, and a vector of its own. The model gives each answer the likeness of the
 * state to that value's own vector, and with the weight `lean` to its point. Every template lacks this many `missing` values,
 * or `holds` only those so many steps from one. With `isNormed`, the model first divides the state by its length.
 */
export async function ringTrial(
  random,
  { size = 12, templates = 8, radius = 3, lean = 0, missing = 0, holds, isNormed = false } = {},
) {
  const noise = (spread) => Float64Array.from(range(WIDTH), () => (spread * gaussian(random)) / Math.sqrt(WIDTH));
  const own = range(size).map(() => noise(2).fill(0, 0, 2));
  const points = range(size).map((value) =>
    new Float64Array(WIDTH)
      .with(0, Math.cos((2 * Math.PI * value) / size))
      .with(1, Math.sin((2 * Math.PI * value) / size)),
  );
  const frames = range(templates).map(() => noise(0.5));
  const texts = frames.flatMap((_, template) =>
    (holds?.map((step) => (template + step) % size) ?? shuffled(range(size), random))
      .slice(missing)
      .map((value) => ({ template, value })),
  );
  const states = matrixFromRows(
    texts.map(({ template, value }) =>
      noise(0.3).map((part, axis) => part + frames[template][axis] + own[value][axis] + radius * points[value][axis]),
    ),
  );
  const logitsOf = (state) => {
    const factor = isNormed ? radius / Math.sqrt(dot(state, state)) : 1;
    return range(size).map((value) => factor * (dot(own[value], state) + lean * dot(points[value], state)));
  };
  const [values, numbers] = [texts.map(({ value }) => value), texts.map(({ template }) => template)];
  const trial = {
    ...{ size, values, templates: numbers, units: numbers, folds: groupedFolds(values, numbers, random), orders: 39 },
    ...{ steered: shuffled(range(texts.length), random).slice(0, 36), seed: Math.floor(1e9 * random()) },
    states: new Map(LAYERS.map((layer) => [layer, states])),
    logits: matrixFromRows(texts.map((_, row) => logitsOf(rowOf(states, row)))),
  };
  const passesOf = ({ texts: rows, editsOf }) =>
    LAYERS.flatMap((layer) => {
      const edits = rows.map((row) => editsOf(row)(layer));
      const moved = (name) =>
        rows.map((row, at) => rowOf(states, row).map((part, axis) => part + edits[at][name].shift[axis]));
      return Object.keys(edits[0]).map((name) => [`${layer}/${name}`, matrixFromRows(moved(name).map(logitsOf))]);
    });
  return steerRing(trial, range(size).map(String), async (pieces) =>
    pieces.map((piece) => Object.fromEntries(passesOf(piece))),
  );
}
