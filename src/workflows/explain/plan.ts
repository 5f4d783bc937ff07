/** All that is known of an explanation before any long work. */

import { maximum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { type LabelledText, plainLabel } from '../../data/texts.js';
import { affordableEvaluations, requireBudget, TOLERANCE_CAP } from '../../explain/budget.js';
import { seenPlayers } from '../../explain/model-game.js';
import { requireDevice } from '../devices/choose.js';
import type { ParsedExplainOptions as Options } from '../explain-options.js';
import { hashOfTexts } from '../extract.js';
import { columns, refuseIdle } from '../options.js';
import type { RunFolder } from '../run/folder.js';
import type { ViewSettings } from '../run/record.js';
import { openClassifier, type TrainedClassifier } from '../trained-classifier.js';
import { type Cast, castOfDimensions, castOfTexts } from './casting.js';
import { type Source, sourceOfRun, sourceOfTexts } from './source.js';

export interface ExplanationPlan extends Source, Cast, TrainedClassifier {
  options: Options;
  texts: LabelledText[];
  /** The most evaluations for each text. */
  budgets: number[];
  /** The class to explain; if there is none, each text's predicted one. */
  target: number | undefined;
}

export function requireSenseOf(options: Options): void {
  const { text, texts, run, by, layer, background } = options;
  const inputs = [text, texts, run].filter((input) => input !== undefined).length;
  if (inputs !== 1)
    throw new UserError(`explain takes one of a file of texts, a run folder or --text, not ${inputs}. Give one.`);
  if (by === 'dimension' && run === undefined)
    throw new UserError('--by dimension needs the reduced states of a run. Sweep the texts, then explain that run.');
  if (by !== 'dimension' && (layer ?? background) !== undefined)
    throw new UserError(`${layer === undefined ? '--background' : '--layer'} applies to --by dimension. Add that.`);
  if (text !== undefined) refuseIdle(options, Object.keys(columns), 'does not apply to --text. Leave it out');
}

export function findTarget(classes: string[], asked: string | undefined): number | undefined {
  if (asked === undefined) return undefined;
  const target = classes.includes(asked) ? classes.indexOf(asked) : classes.map(plainLabel).indexOf(plainLabel(asked));
  if (target >= 0) return target;
  throw new UserError(`The model has no class ${quoted(asked)}. Give --target one of ${quotedList(classes)}.`);
}

function budgetsOf({ by, subjects }: Cast, texts: LabelledText[], { evaluations, tolerance }: Options): number[] {
  const players = subjects.map(seenPlayers);
  const asked = evaluations ?? (tolerance === undefined ? undefined : TOLERANCE_CAP);
  const budgets = subjects.map(
    ({ tokensPerEvaluation }, index) => asked ?? affordableEvaluations(players[index], tokensPerEvaluation),
  );
  // A budget that suits the text with the most players suits them all.
  const largest = players.indexOf(maximum(players));
  const subject = texts.length > 1 ? `Text ${quoted(texts[largest].id)}` : 'The text';
  requireBudget(players[largest], budgets[largest], `${subject}, with ${counted(players[largest], by)},`);
  return budgets;
}

/** `run` is the open folder of `options.run`, if that is given. */
export async function planExplanation(options: Options, run?: RunFolder): Promise<ExplanationPlan> {
  if (options.by === 'feature')
    throw new UserError('--by feature needs a detector, and a file of texts or --text. Train one with train-detector.');
  await requireDevice(options);
  const source = await (run ? sourceOfRun(run, options) : sourceOfTexts(options));
  const classifier = await openClassifier(source.checkpoint, options.onProgress);
  const target = findTarget(classifier.classes, options.target);
  const cast =
    run && options.by === 'dimension' ? await castOfDimensions(run, source, options) : castOfTexts(source, options);
  const texts = source.rows.map((row) => source.all[row]);
  return { ...source, ...classifier, ...cast, options, texts, target, budgets: budgetsOf(cast, texts, options) };
}

export async function viewSettings(plan: ExplanationPlan): Promise<ViewSettings> {
  const { evaluations, estimator, tolerance, seed } = plan.options;
  return {
    modelRevision: await plan.checkpoint.revision(),
    by: plan.by,
    layer: plan.layer ?? null,
    maxTokens: plan.maxTokens,
    seed,
    inputHash: hashOfTexts(plan.texts),
    background: plan.background?.length ?? null,
    target: plan.target === undefined ? null : plan.classes[plan.target],
    evaluations: evaluations ?? null,
    estimator,
    tolerance: tolerance ?? null,
  };
}
