/** The Shapley values of a transformer's answers, text by text. */

import { maximum, range, sum } from '../core/arrays.js';
import { note } from '../core/progress.js';
import { seededRandom } from '../core/random.js';
import { release } from '../core/tensor.js';
import { counted, duration, quoted } from '../core/words.js';
import { halvesOf, wholeText } from '../data/pairs.js';
import type { LabelledText } from '../data/texts.js';
import { chooseDevice, networkWork } from '../devices/choose.js';
import type { Device } from '../engine/computation.js';
import {
  affordableEvaluations,
  modestEvaluations,
  requireBudget,
  TOKENS_PER_TEXT,
  TOLERANCE_CAP,
} from '../explain/budget.js';
import { DELETION_EVALUATIONS, deletionCurves } from '../explain/deletion.js';
import type { Attribution, Explanation } from '../explain/explanation.js';
import { Evaluator } from '../explain/game.js';
import {
  type OpenText,
  pairsInText,
  type Subject,
  seenPlayers,
  type TextGames,
  valuedPlayers,
} from '../explain/model-game.js';
import type { Players } from '../explain/players.js';
import { type SolverSettings, solve } from '../explain/solver.js';
import { type Job, resultsOf } from '../jobs/pieces.js';
import { holdWeights, weightBytes } from '../model/memory.js';
import { operationsPerToken } from '../model/spec.js';
import { requireFiniteLogits, type TrainedClassifier } from '../model/trained-classifier.js';
import { predictedClass } from '../stats/softmax.js';
import type { Workspace } from '../store/draft.js';
import type { ExplanationRequest, PredictorOptions } from './predictor.js';

interface Plan {
  model: TrainedClassifier;
  texts: LabelledText[];
  players: Players;
  request: ExplanationRequest;
  /** The most evaluations for each text. */
  budgets: number[];
  options: PredictorOptions;
}

interface Session {
  plan: Plan;
  device: Device;
  games: TextGames;
}

export function budgetsOf(
  { by, subjects }: Players,
  texts: LabelledText[],
  { evaluations, tolerance, interactions }: ExplanationRequest,
): number[] {
  const players = subjects.map(seenPlayers);
  const asked = evaluations ?? (tolerance === undefined ? undefined : TOLERANCE_CAP);
  const budgets = subjects.map(
    ({ tokensPerEvaluation }, index) => asked ?? affordableEvaluations(players[index], tokensPerEvaluation),
  );
  // A budget that suits the text with the most players suits them all.
  const largest = players.indexOf(maximum(players));
  const subject = texts.length > 1 ? `Text ${quoted(texts[largest].id)}` : 'The text';
  requireBudget(players[largest], budgets[largest], `${subject}, with ${counted(players[largest], by)},`, interactions);
  return budgets;
}

export async function explainText(
  { checkpoint, classes }: TrainedClassifier,
  { text, subject, opened }: { text: string; subject: Subject; opened: OpenText },
  request: ExplanationRequest & SolverSettings,
  { withCurves = false, onTokens = (_: number): void => {} } = {},
): Promise<Attribution> {
  requireFiniteLogits({ data: opened.logits }, checkpoint);
  const predicted = predictedClass(opened.logits);
  const target = request.target ?? predicted;
  const game = new Evaluator(opened.game(target, onTokens));
  // The text has a stream of its own, so that its values do not depend on which other texts are explained.
  const random = seededRandom(request.seed, `coalitions of ${text}`);
  const { shap, standardErrors, interactions, ...found } = await solve(game, request, random);
  return {
    predicted: classes[predicted],
    ...(opened.share !== undefined && { share: opened.share }),
    target: classes[target],
    ...found,
    players: valuedPlayers(subject, shap, standardErrors),
    ...(interactions && { interactions: pairsInText(subject, interactions) }),
    ...(withCurves && { deletion: await deletionCurves(game, shap, random) }),
  };
}

/** What each text costs at least. Sampling to a tolerance may go on from there. */
function plannedEvaluations(plan: Plan, withCurves: boolean): number[] {
  return plan.players.subjects.map((subject, index) => {
    const players = seenPlayers(subject);
    const first = plan.request.tolerance === undefined ? Infinity : modestEvaluations(players);
    return Math.min(2 ** players, Math.min(first, plan.budgets[index]) + (withCurves ? DELETION_EVALUATIONS : 0));
  });
}

/** Times about one batch of the first text. */
async function secondsPerToken({ plan, device, games }: Session): Promise<number> {
  const [subject] = plan.players.subjects;
  let tokens = 0;
  const game = (await games.open(0)).game(0, (more) => {
    tokens += more;
  });
  const coalitions = range(Math.max(1, Math.floor(device.batchTokens / subject.tokensPerEvaluation))).map((members) =>
    new Uint8Array(game.players).map((_, player) => (members >> player) & 1),
  );
  const started = performance.now();
  await game.values(coalitions);
  return (performance.now() - started) / 1000 / tokens;
}

async function noteCost(session: Session, pending: readonly number[], ...planned: number[][]): Promise<void> {
  const [evaluations, tokens] = planned.map((byText) => sum(pending.map((index) => byText[index])));
  const {
    players: { by },
    budgets,
    options,
    request,
  } = session.plan;
  const time = tokens > TOKENS_PER_TEXT ? `, about ${duration(tokens * (await secondsPerToken(session)))}` : '';
  const cost = `${counted(evaluations, 'evaluation')} on ${counted(tokens, 'token')}${time}`;
  const more =
    request.tolerance === undefined ? '' : ` The tolerance may take up to ${counted(budgets[0], 'evaluation')} a text.`;
  note(
    options.onProgress,
    `The cost of ${counted(pending.length, 'text')} by ${by}, on ${session.device.name}: ${cost}.${more}`,
  );
}

/** With a workspace, each text is saved as it is done. */
export async function explainTexts(
  plan: Plan,
  workspace?: Workspace,
): Promise<{ device: string; explanations: Explanation[] }> {
  const { model, texts, players, request, budgets, options } = plan;
  const { subjects } = players;
  // The curves are for the report, so a result that is only printed goes without.
  const withCurves = workspace !== undefined;
  const evaluations = plannedEvaluations(plan, withCurves);
  const tokens = subjects.map(({ tokensPerEvaluation }, index) => tokensPerEvaluation * evaluations[index]);
  const operations = sum(tokens) * operationsPerToken(model.checkpoint.spec) * players.shareOfNetwork;
  const device = await chooseDevice(options, networkWork(operations, weightBytes(model.checkpoint.spec)));
  const weights = holdWeights(device, await model.loadWeights());
  const session = { plan, device, games: await players.openGames(device, weights) };
  release(weights.constants);
  try {
    const job: Job<number, Explanation> = {
      name: 'explain',
      settings: [workspace?.lineage, device.name],
      pieces: range(subjects.length),
      format: 'json',
      unit: 'tokens',
      sizeOf: (index) => tokens[index],
      announce: (pending) => noteCost(session, pending, evaluations, tokens),
      async compute(index, onTokens) {
        const [{ id, label }, text] = [texts[index], wholeText(texts[index])];
        const game = { text, subject: subjects[index], opened: await session.games.open(index) };
        const own = { ...request, evaluations: budgets[index] };
        const [, second] = halvesOf(texts[index]);
        const attribution = await explainText(model, game, own, { withCurves, onTokens });
        return {
          id,
          text,
          ...(second && { pairStart: second.offset }),
          label,
          ...attribution,
          ...(players.backgroundValue && {
            backgroundValue: players.backgroundValue(model.classes.indexOf(attribution.target)),
          }),
        };
      },
    };
    return { device: device.name, explanations: await resultsOf(job, workspace, options.onProgress) };
  } finally {
    await session.games.dispose();
  }
}
