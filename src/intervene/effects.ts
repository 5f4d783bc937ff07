/** Measures what each intervention did to the answers, and tests steering and erasing against their controls. */
import { maximum, mean, positionsByKey, range, sum } from '../core/arrays.js';
import {
  addMultiple,
  columnMeans,
  dot,
  type Matrix,
  matrixFromRows,
  rowOf,
  rowProducts,
  transpose,
} from '../core/matrix.js';
import { sideOf } from '../stats/comparisons.js';
import {
  type Estimate,
  effectiveCount,
  groupedShare,
  groupedSignedMean,
  pairedDifference,
} from '../stats/intervals.js';
import { LEVEL } from '../stats/significance.js';
import { logitMargin, predictedClass, softmax } from '../stats/softmax.js';
import { criticalT } from '../stats/student.js';
import type { InterventionDesign } from './editor.js';
import { passName, UNTOUCHED } from './passes.js';
import { type Effect, INTERVENTIONS, type Intervention, type LayerEffects } from './results.js';

export interface Trial {
  layers: readonly string[];
  /** Each pass's logits, [texts, classes], by its name. */
  logits: Record<string, Matrix>;
  design: Pick<InterventionDesign, 'labels' | 'strata' | 'folds'>;
  groups: readonly number[];
  /** The model's class that each text's label names, or -1. */
  truths: readonly number[];
}

interface Answer {
  predicted: number;
  /** This is the margin of the class that was predicted without any intervention. */
  margin: number;
}

export function answersOf({ logits }: Trial, pass: string): Answer[] {
  return range(logits[pass].rows).map((text) => {
    const own = rowOf(logits[pass], text);
    return { predicted: predictedClass(own), margin: logitMargin(own, predictedClass(rowOf(logits[UNTOUCHED], text))) };
  });
}

interface Changes {
  flips: number[];
  margins: number[];
  /** Only the texts whose label names a class are here. */
  hits: number[];
}

function labelled<Value>({ truths }: Trial, values: readonly Value[]): Value[] {
  return values.filter((_, text) => truths[text] >= 0);
}

function changesIn(trial: Trial, pass: string): Changes {
  const [before, after] = [answersOf(trial, UNTOUCHED), answersOf(trial, pass)];
  return {
    flips: after.map(({ predicted }, text) => Number(predicted !== before[text].predicted)),
    margins: after.map(({ margin }, text) => margin - before[text].margin),
    hits: labelled(
      trial,
      after.map(({ predicted }, text) => Number(predicted === trial.truths[text])),
    ),
  };
}

function effectOf(trial: Trial, { flips, margins, hits }: Changes, untouched: Changes): Effect {
  const [changed, margin] = [groupedShare(flips.map(Boolean), trial.groups), groupedSignedMean(margins, trial.groups)];
  const gain = hits.length > 0 ? pairedDifference(hits, untouched.hits, labelled(trial, trial.groups)) : undefined;
  return {
    changed: changed.value,
    changedInterval: changed.interval,
    marginChange: margin.value,
    marginChangeInterval: margin.interval,
    accuracy: gain ? mean(hits) : null,
    accuracyChange: gain?.value ?? null,
    accuracyChangeInterval: gain?.interval ?? null,
  };
}

/**
 * Any difference of two means leans towards the states' widest axes, which in a classifier are those of its answers.
 * So even a meaningless column moves the margin more than a random direction does. Its direction is then one draw
 * like those of the shuffles, and the ratio of the two effects is at most as heavy-tailed as Student's t.
 */
function overShuffled(steered: number[], shuffled: number[], choices: number): LayerEffects['overShuffled'] {
  const [squares, noise] = [steered, shuffled].map((changes) => changes.map((change) => change * change));
  // Where a few texts respond most, only their shuffles tell the noise.
  const freedom = Math.round(effectiveCount(squares)) || 1;
  return {
    ratio: sum(noise) > 0 ? Math.sqrt(sum(squares) / sum(noise)) : null,
    limit: criticalT(freedom, LEVEL / choices),
  };
}

/**
 * Scores what a pass's answers tell of each text's class: how far they lean as that class's do in the other folds. Each pass is
 * read by its own leanings, since erasing a direction that is fitted by chance turns the answers against the untouched ones.
 */
function telling({ logits, design: { labels, strata, folds } }: Trial, pass: string): number[] {
  const [rows, count] = [range(labels.length), maximum(labels) + 1];
  const centredWithin = (vectors: Float64Array[]): Float64Array[] => {
    for (const members of positionsByKey(rows.map((row) => strata?.[row])).values()) {
      const centre = columnMeans(matrixFromRows(members.map((row) => vectors[row])));
      for (const row of members) addMultiple(vectors[row], -1, centre);
    }
    return vectors;
  };
  const answers = centredWithin(rows.map((row) => softmax(rowOf(logits[pass], row))));
  const classes = centredWithin(labels.map((label) => new Float64Array(count).fill(1, label, label + 1)));
  const scores: number[] = [];
  for (const { train, test } of folds) {
    const rowsOf = (vectors: Float64Array[], some: number[]): Matrix => matrixFromRows(some.map((row) => vectors[row]));
    const leanings = rowProducts(transpose(rowsOf(classes, train)), transpose(rowsOf(answers, train)));
    const read = rowProducts(rowsOf(answers, test), leanings);
    for (const [place, row] of test.entries()) scores[row] = dot(classes[row], rowOf(read, place)) / train.length;
  }
  return scores;
}

/** A smaller loss is real in many layers that hardly matter. */
const LEAST_LOSS = 0.05;

function isNeeded(trial: Trial, layer: string, untouched: number[]): boolean {
  const erased = telling(trial, passName(layer, 'erased'));
  // Erasing a direction that was fitted by chance takes the score below 0, which is no loss.
  if (sideOf(groupedSignedMean(untouched, trial.groups)) <= 0) return false;
  if (sum(erased) > (1 - LEAST_LOSS) * sum(untouched)) return false;
  return [untouched, telling(trial, passName(layer, 'otherErased'))].every((scores) => {
    const losses = scores.map((score, text) => score - erased[text]);
    return sideOf(groupedSignedMean(losses, trial.groups, trial.layers.length)) > 0;
  });
}

export function effectsOf(trial: Trial): { accuracy: Estimate | null; layers: LayerEffects[] } {
  const { layers, groups } = trial;
  const [untouched, told] = [changesIn(trial, UNTOUCHED), telling(trial, UNTOUCHED)];
  const byIntervention = <Value>(make: (intervention: Intervention) => Value): Record<Intervention, Value> =>
    Object.fromEntries(INTERVENTIONS.map((own) => [own, make(own)])) as Record<Intervention, Value>;
  return {
    accuracy: untouched.hits.length > 0 ? groupedShare(untouched.hits.map(Boolean), labelled(trial, groups)) : null,
    layers: layers.map((layer) => {
      const changes = byIntervention((own) => changesIn(trial, passName(layer, own)));
      const overRandom = pairedDifference(changes.steered.flips, changes.random.flips, groups, {
        choices: layers.length,
      });
      const { ratio, limit } = overShuffled(changes.steered.margins, changes.shuffled.margins, layers.length);
      const further = changes.steered.margins.map(
        (own, text) => Math.abs(own) - Math.abs(changes.random.margins[text]),
      );
      const beatsShuffled = (ratio ?? 0) > limit;
      return {
        layer,
        ...byIntervention((own) => effectOf(trial, changes[own], untouched)),
        overRandom,
        overShuffled: { ratio, limit },
        used: sideOf(overRandom) > 0 && beatsShuffled,
        movesMargin: sideOf(groupedSignedMean(further, groups, layers.length)) > 0 && beatsShuffled,
        needed: isNeeded(trial, layer, told),
      };
    }),
  };
}
