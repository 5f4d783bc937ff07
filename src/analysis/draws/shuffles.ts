/** One layer's permutation tests. Shuffle i is the same in every layer and in every call, so a test can be taken up again. */
import { type Matrix, rowOf, selectRows, transpose } from '../../core/matrix.js';
import { seededRandom } from '../../core/random.js';
import { principalLayout } from '../../reduce/layout.js';
import { type Statistic, statisticOf } from '../../stats/significance.js';
import { type ClassComparison, compareClasses } from '../class-tests.js';
import type { CloudRecipe } from '../cloud.js';
import { valuesWithin } from '../columns.js';
import { labellingsOf, type Shuffleable, type Shuffles, type TextFacts, valueShuffles } from '../design.js';
import { betweenClassShares, explainedShare } from '../measures/baselines.js';
import { type LayerProbe, probeLayer } from '../probes.js';
import type { AnalysisSettings } from '../settings.js';
import { SHAPE_TESTS, type TestName } from '../test-names.js';
import type { Drawn, Statistics } from './families.js';

export interface ShuffleTask extends TextFacts {
  states: Matrix;
  recipe: CloudRecipe;
  settings: Pick<AnalysisSettings, 'alphaClasses'> & Shuffles;
}

/** The absolute correlation of the first principal component with the texts' lengths, and with shuffled ones. */
async function lengthCorrelation(states: Matrix, lengths: Shuffleable, shuffles: Shuffles): Promise<Statistic> {
  const data = rowOf(transpose((await principalLayout(states)).positions), 0);
  const all = valueShuffles(lengths, shuffles.permutations, seededRandom(shuffles.seed, 'lengths'))
    .toSpliced(1, shuffles.skipped ?? 0)
    .map((own) => valuesWithin(own, lengths.strata));
  return statisticOf(all.map((own) => Math.sqrt(explainedShare({ rows: data.length, columns: 1, data }, own)) || 0));
}

/** Gives all that compares classes or lengths, but for the probe. */
export async function shuffledStatistics(
  { states, lengths, design, shapeDesign, recipe, settings }: ShuffleTask,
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
  const length = lengths && wants('length') ? await lengthCorrelation(states, lengths, settings) : undefined;
  return { statistics: { ...classes?.statistics, betweenClasses, length }, classes };
}

export function fitProbe({ states, design, regression, settings }: Omit<ShuffleTask, 'recipe'>): {
  probe?: LayerProbe;
} {
  const probed = design ?? regression;
  return { probe: probed && probeLayer({ states, design: probed, settings }) };
}

export async function drawShuffles(task: ShuffleTask & { tests: TestName[] }): Promise<Drawn> {
  const { tests } = task;
  const { statistics } = await shuffledStatistics(task, (name) => tests.includes(name));
  const all: Statistics = { ...statistics, ...(tests.includes('probe') && fitProbe(task)) };
  return Object.fromEntries(tests.map((name) => [name, all[name]?.drawn]));
}
