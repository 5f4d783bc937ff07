// Words in templates, with a label that belongs to the words, through the analysis's own designs and tests.
import { withinStrata } from '../../dist/analysis/columns.js';
import { drawsDue, testLayers } from '../../dist/analysis/draws/families.js';
import { drawShuffles, fitProbe, shuffledStatistics } from '../../dist/analysis/draws/shuffles.js';
import { factsFrom } from '../../dist/analysis/facts.js';
import { probeGains } from '../../dist/analysis/probes.js';
import { differsInShape, testable } from '../../dist/analysis/results.js';
import { deviation, mean, range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { gaussian, shuffled } from '../../dist/core/random.js';
import { sideOf } from '../../dist/stats/comparisons.js';
import { recipeOf } from './noise.js';

const WIDTH = 32;

/**
 * A state is its word's vector, its template's, and noise of half their length. With `shared`, the classes' means differ
 * by that many such vectors, as do numbers two deviations apart. A text is missing with the chance `gaps`, and has the other class with the chance `slips`.
 */
export function wordsInTemplates(random, { items, templates, kind = 'classes', shared = 0, gaps = 0, slips = 0 }) {
  const vector = () => range(WIDTH).map(() => gaussian(random));
  const drawn =
    kind === 'classes' ? shuffled(range(items), random).map((rank) => rank % 2) : range(items).map(() => random());
  const [centre, spread] = [mean(drawn), deviation(drawn)];
  const cells = range(items * templates)
    .filter(() => random() >= gaps)
    .map((row) => ({ word: row % items, template: Math.floor(row / items) }));
  const layer = () => {
    const [words, frames, direction] = [range(items).map(vector), range(templates).map(vector), vector()];
    const stateOf = ({ word, template }) =>
      vector().map(
        (noise, axis) =>
          words[word][axis] +
          frames[template][axis] +
          noise / 2 +
          (shared * direction[axis] * (drawn[word] - centre)) / (2 * spread),
      );
    return matrixFromRows(cells.map(stateOf));
  };
  const [ofWords, ofTemplates] = [
    range(items).map(() => Number(random() < 0.3)),
    range(templates).map(() => 6 + Math.floor(8 * random())),
  ];
  return {
    layers: [layer(), layer()],
    groups: range(cells.length),
    columns: new Map(['word', 'template'].map((name) => [name, cells.map((cell) => name[0] + cell[name])])),
    label: {
      column: 'label',
      kind,
      cells: cells.map(({ word }) => String(random() < slips ? 1 - drawn[word] : drawn[word])),
    },
    lengths: cells.map(({ word, template }) => ofWords[word] + ofTemplates[template]),
  };
}

/** Says of each test whether it passes in any layer, and whether `compare` would tell the two layers' probes apart. */
export async function claimsOf({ layers, ...texts }, { permutations = 99, seed = 0, ...columns } = {}) {
  const facts = factsFrom(texts, { ...columns, seed });
  const design = facts.design ?? facts.regression;
  const tasks = layers.map((states) => ({
    ...facts,
    states: facts.strata ? withinStrata(states, facts.strata) : states,
    recipe: recipeOf('subspace', 10),
    settings: { permutations: 19, seed },
  }));
  const [probes, statistics] = [tasks.map((task) => fitProbe(task).probe), []];
  for (const [layer, task] of tasks.entries())
    statistics.push(testable({ ...(await shuffledStatistics(task)).statistics, probe: probes[layer] }, design.units));
  const next = () => drawsDue(statistics, { permutations })[0];
  for (let due = next(); due; due = next())
    for (const [layer, task] of tasks.entries()) {
      const more = await drawShuffles({
        ...task,
        tests: due.tests,
        settings: { permutations: due.to, skipped: due.from, seed },
      });
      for (const name of due.tests) statistics[layer][name].drawn.push(...more[name]);
    }
  const tests = testLayers(statistics, { permutations });
  const passes = (name) => tests.some((own) => own[name]?.significant === true);
  return {
    probe: passes('probe'),
    ...(facts.design && {
      betweenClasses: passes('betweenClasses'),
      spread: passes('spread'),
      shape: tests.some((own) => differsInShape({ tests: own })),
    }),
    length: passes('length'),
    compare: !design.units.tooFew && sideOf(probeGains(design, [probes.map(({ hits }) => hits)], seed)[0]) !== 0,
  };
}
