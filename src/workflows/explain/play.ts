/** Plays the game of each text in a plan. */
import { range, sum } from '../../core/arrays.js';
import type { Explanation } from '../../core/explanation.js';
import { note } from '../../core/progress.js';
import { seededRandom } from '../../core/random.js';
import { release } from '../../core/tensor.js';
import { counted, duration } from '../../core/words.js';
import type { Device } from '../../engine/computation.js';
import { modestEvaluations, TOKENS_PER_TEXT } from '../../explain/budget.js';
import { DELETION_EVALUATIONS, deletionCurves } from '../../explain/deletion.js';
import { Evaluator } from '../../explain/game.js';
import { type Arena, seenPlayers, valuedPlayers } from '../../explain/model-game.js';
import { solve } from '../../explain/solver.js';
import { type Job, resultsOf } from '../../jobs/pieces.js';
import { operationsPerToken } from '../../model/config.js';
import { predictedClass } from '../../stats/softmax.js';
import type { Workspace } from '../../store/draft.js';
import { chooseDevice, networkWork } from '../devices/choose.js';
import { requireFiniteLogits } from '../trained-classifier.js';
import type { ExplanationPlan } from './plan.js';

interface Session {
  plan: ExplanationPlan;
  device: Device;
  arena: Arena;
  /** They are for the report, so a result that is only printed goes without. */
  withCurves: boolean;
}

async function explainText(
  { plan, arena, withCurves }: Session,
  index: number,
  onTokens: (tokens: number) => void,
): Promise<Explanation> {
  const { id, text, label } = plan.texts[index];
  const { estimator, tolerance, seed } = plan.options;
  const opened = await arena.open(index);
  requireFiniteLogits({ data: opened.logits }, plan.checkpoint);
  const predicted = predictedClass(opened.logits);
  const target = plan.target ?? predicted;
  const game = new Evaluator(opened.game(target, onTokens));
  // A stream of the text's own, so that its values do not depend on which other texts are explained.
  const random = seededRandom(seed, `coalitions of ${text}`);
  const settings = { evaluations: plan.budgets[index], estimator, tolerance };
  const { shap, standardErrors, ...found } = await solve(game, settings, random);
  return {
    id,
    text,
    label,
    predicted: plan.classes[predicted],
    target: plan.classes[target],
    ...found,
    players: valuedPlayers(plan.subjects[index], shap, standardErrors),
    ...(withCurves && { deletion: await deletionCurves(game, shap, random) }),
  };
}

/** What each text costs at least. Sampling to a tolerance may go on from there. */
function plannedEvaluations(plan: ExplanationPlan, withCurves: boolean): number[] {
  return plan.subjects.map((subject, index) => {
    const players = seenPlayers(subject);
    const first = plan.options.tolerance === undefined ? Infinity : modestEvaluations(players);
    return Math.min(2 ** players, Math.min(first, plan.budgets[index]) + (withCurves ? DELETION_EVALUATIONS : 0));
  });
}

/** Times about one batch of the first text. */
async function secondsPerToken({ plan, device, arena }: Session): Promise<number> {
  const [subject] = plan.subjects;
  let tokens = 0;
  const game = (await arena.open(0)).game(0, (more) => {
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
  const { by, budgets, options } = session.plan;
  const time = tokens > TOKENS_PER_TEXT ? `, about ${duration(tokens * (await secondsPerToken(session)))}` : '';
  const cost = `${counted(evaluations, 'evaluation')} on ${counted(tokens, 'token')}${time}`;
  const more =
    options.tolerance === undefined ? '' : ` The tolerance may take up to ${counted(budgets[0], 'evaluation')} a text.`;
  note(
    options.onProgress,
    `The cost of ${counted(pending.length, 'text')} by ${by}, on ${session.device.name}: ${cost}.${more}`,
  );
}

/** With a workspace, each text is saved as it is done. */
export async function playAll(
  plan: ExplanationPlan,
  workspace?: Workspace,
): Promise<{ device: string; explanations: Explanation[] }> {
  const { options, subjects } = plan;
  const withCurves = workspace !== undefined;
  const evaluations = plannedEvaluations(plan, withCurves);
  const tokens = subjects.map(({ tokensPerEvaluation }, index) => tokensPerEvaluation * evaluations[index]);
  const operations = sum(tokens) * operationsPerToken(plan.checkpoint.config) * plan.shareOfNetwork;
  const device = await chooseDevice(options, networkWork(operations));
  const weights = await plan.loadWeights();
  const session = { plan, device, arena: await plan.openArena(device, weights), withCurves };
  release(weights);
  try {
    const job: Job<number, Explanation> = {
      name: 'explain',
      settings: [workspace?.lineage, device.name],
      pieces: range(subjects.length),
      format: 'json',
      unit: 'tokens',
      sizeOf: (index) => tokens[index],
      concurrency: 1,
      announce: (pending) => noteCost(session, pending, evaluations, tokens),
      compute: (index, advance) => explainText(session, index, advance),
    };
    return { device: device.name, explanations: await resultsOf(job, workspace, options.onProgress) };
  } finally {
    await session.arena.dispose();
  }
}
