/** Gives each text its edits, from directions that were fitted without its group. */
import { maximum } from '../core/arrays.js';
import { type Matrix, rowOf } from '../core/matrix.js';
import { type Random, seededRandom } from '../core/random.js';
import type { Edit } from '../model/editing.js';
import type { Fold } from '../stats/folds.js';
import { ClassMeans, type Fitting, MeanDifferences, randomLike } from './directions.js';
import { INTERVENTIONS } from './results.js';

/** The last is the control of erasing, and is not reported. */
export const EDITS = [...INTERVENTIONS, 'otherErased'] as const;

export interface InterventionDesign extends Omit<Fitting, 'rows'> {
  folds: Fold[];
  shuffle(random: Random): number[];
  /** If the classes are the model's own, this is each text's logit for each. */
  logits?: number[][];
  seed: number;
}

export class Editor {
  private readonly foldOf: number[] = [];
  private readonly means = new Map<string, ClassMeans[]>();

  /** `states` has the vectors of each layer that is to be edited. */
  constructor(
    private readonly design: InterventionDesign,
    private readonly states: ReadonlyMap<string, Matrix>,
  ) {
    for (const [fold, { test }] of design.folds.entries()) for (const text of test) this.foldOf[text] = fold;
    const shuffles = design.folds.map((_, fold) =>
      design.shuffle(seededRandom(design.seed, `shuffle of fold ${fold}`)),
    );
    for (const [layer, own] of states)
      this.means.set(
        layer,
        design.folds.map(({ train }, fold) => new ClassMeans(own, { ...design, rows: train }, shuffles[fold])),
      );
  }

  /** Each text has controls of its own, so that no one unlucky draw stands for them all. */
  editsOf(text: number): (layer: string) => Record<(typeof EDITS)[number], Edit> | undefined {
    const { design } = this;
    const [fold, from] = [this.foldOf[text], design.labels[text]];
    const labels = design.shuffle(seededRandom(design.seed, `shuffle of text ${text}`));
    const shuffled = new MeanDifferences({ ...design, labels, rows: design.folds[fold].train });
    return (layer) => {
      const [means, states] = [this.means.get(layer)?.[fold], this.states.get(layer)];
      if (!means || !states) return undefined;
      const scores = (design.logits?.[text] ?? means.nearness(rowOf(states, text))).with(from, -Infinity);
      const to = scores.indexOf(maximum(scores));
      const steered = means.steering(from, to);
      return {
        steered,
        erased: means.erasure.of(design.strata?.[text]),
        otherErased: means.otherErasure.of(design.strata?.[text]),
        random: randomLike(steered, seededRandom(design.seed, `direction of text ${text} at ${layer}`)),
        shuffled: { shift: shuffled.between(states, from, to) },
      };
    };
  }
}
