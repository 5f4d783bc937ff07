/** One layer's permutation tests. Shuffle i is the same in every layer and in every call, so a test can be taken up again. */
import { range } from '../../core/arrays.js';
import { type Matrix, rowOf, selectRows, transpose } from '../../core/matrix.js';
import { seededRandom } from '../../core/random.js';
import { principalLayout } from '../../reduce/layout.js';
import { type Statistic, statisticOf } from '../../stats/significance.js';
import { type ClassComparison, compareClasses } from '../class-tests.js';
import type { CloudRecipe } from '../cloud.js';
import { labellingsOf, permutedValues, type Shuffles, type TextFacts } from '../design.js';
import { betweenClassShares, explainedShare } from '../measures/baselines.js';
import { probeLayer } from '../probes.js';
import { regressLayer } from '../regression.js';
import type { AnalysisSettings } from '../settings.js';
import { SHAPE_TESTS, type TestName } from '../test-names.js';
import type { Drawn, Statistics } from './families.js';

export interface ShuffleTask extends TextFacts {
  states: Matrix;
  recipe: CloudRecipe;
  settings: Pick<AnalysisSettings, 'alphaClasses'> & Shuffles;
}

/** The absolute correlation of the first principal component with the texts' lengths, and with shuffled ones. */
async function lengthCorrelation(
  states: Matrix,
  lengths: number[],
  groups: number[],
  shuffles: Shuffles,
): Promise<Statistic> {
  const data = rowOf(transpose((await principalLayout(states)).positions), 0);
  const random = seededRandom(shuffles.seed, 'lengths');
  const drawn = range(shuffles.permutations).map(() => permutedValues(lengths, groups, random));
  const all = [lengths, ...drawn.slice(shuffles.skipped)];
  return statisticOf(all.map((own) => Math.sqrt(explainedShare({ rows: data.length, columns: 1, data }, own))));
}

/** Gives all that compares classes or lengths, but for the probe. */
export async function shuffledStatistics(
  { states, groups, lengths, design, shapeDesign, recipe, settings }: ShuffleTask,
  wants = (_: TestName): boolean => true,
): Promise<{ statistics: Statistics; classes?: ClassComparison }> {
  const withShape = SHAPE_TESTS.some(wants);
  const classes =
    shapeDesign && (withShape || wants('spread'))
      ? await compareClasses(selectRows(states, shapeDesign.rows), shapeDesign, recipe, settings, withShape)
      : undefined;
  const betweenClasses =
    design && wants('betweenClasses')
      ? statisticOf(betweenClassShares(selectRows(states, design.rows), labellingsOf(design, settings)))
      : undefined;
  const length = lengths && wants('length') ? await lengthCorrelation(states, lengths, groups, settings) : undefined;
  return { statistics: { ...classes?.statistics, betweenClasses, length }, classes };
}

export function fitProbe({ states, design, regression, settings }: Omit<ShuffleTask, 'recipe'>) {
  return {
    probe: design && probeLayer({ states, design, settings }),
    regression: regression && regressLayer({ states, design: regression, settings }),
  };
}

export async function drawShuffles(task: ShuffleTask & { tests: TestName[] }): Promise<Drawn> {
  const { tests } = task;
  const { statistics } = await shuffledStatistics(task, (name) => tests.includes(name));
  const fitted = tests.includes('probe') ? fitProbe(task) : undefined;
  const all: Statistics = { ...statistics, probe: fitted?.probe ?? fitted?.regression };
  return Object.fromEntries(tests.map((name) => [name, all[name]?.drawn]));
}
