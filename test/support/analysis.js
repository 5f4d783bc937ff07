// The analysis's own loop of tests on clouds in memory, without the measures that no test needs.
import { findAngles, layersOf, probeLayers } from '../../dist/analysis/analyze.js';
import { planOf } from '../../dist/analysis/draws/families.js';
import { Rounds } from '../../dist/analysis/draws/rounds.js';
import { factsFrom } from '../../dist/analysis/facts.js';
import { analysisSettings } from '../../dist/analysis/settings.js';
import { TEST_NAMES } from '../../dist/analysis/tests.js';
import * as steps from '../../dist/analysis/worker.js';
import { range } from '../../dist/core/arrays.js';
import { layerName } from '../../dist/core/layers.js';
import { matrixFromRows } from '../../dist/core/matrix.js';

const IN_PROCESS = {
  call: async (name, task) => ({ ...steps })[name](task),
  async each(_, pieces, compute) {
    const results = [];
    for (const piece of pieces) results.push(await compute(piece));
    return results;
  },
};
const FEW_DRAWS = { draws: 19, alphaDraws: 19, permutations: 19, allTests: true };

export function recipeOf(method, dims, iterations = 2) {
  return { reduction: { method, dims, iterations, seed: 0 }, metric: 'euclidean' };
}

/** `layers` are lists of points. Labels, groups, lengths and each of the columns have an entry for each point. */
export async function prepared({
  layers: clouds,
  labels,
  kind = 'classes',
  groups,
  lengths,
  columns = {},
  ...options
}) {
  const rows = range(clouds[0].length);
  const { recipe = recipeOf('subspace', 20), ...asked } = options;
  const settings = analysisSettings({ ...FEW_DRAWS, ...asked });
  const texts = {
    columns: new Map(Object.entries(columns).map(([name, cells]) => [name, cells.map(String)])),
    groups: groups ?? rows,
    label: { column: 'label', kind, cells: rows.map((row) => String(labels?.[row] ?? '')) },
    lengths: lengths ?? rows.map(() => 1),
  };
  const own = factsFrom(texts, settings);
  const facts = { ...own, lengthUnit: 'tokens', surface: { lengths: own.lengths && lengths, strata: own.strata } };
  const dataset = {
    layers: clouds.map((_, at) => layerName(at)),
    statesOf: (at) => matrixFromRows(clouds[Number(at)]),
    recipe,
  };
  const layers = await layersOf(dataset, rows, facts, settings, IN_PROCESS);
  return { rows, facts, layers, settings, rounds: new Rounds(layers, planOf(facts, settings), IN_PROCESS) };
}

/** Gives each layer's measures, tests and details. */
export async function tested(design, names = TEST_NAMES) {
  const { rounds, layers } = await prepared(design);
  return findAngles((await rounds.settle('tests', names)).findings, layers, IN_PROCESS);
}

/** Gives an analysis with nothing but its probes, and each layer's hits. */
export async function probed(design) {
  const { rows, facts, rounds, settings } = await prepared({
    permutations: 99,
    recipe: recipeOf('none', 1),
    ...design,
  });
  const { fields, layers, hits } = await probeLayers(rounds, facts, settings.seed);
  const named = layers.map((own, layer) => ({ ...own, layer: layerName(layer) }));
  return { ...facts, rows, duplicates: [], classes: facts.design?.classes, ...fields, layers: named, hits };
}
