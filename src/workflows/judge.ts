/** Models that stay loaded, and give their verdict on one text after another. */
import { basename, resolve } from 'node:path';
import { CAUTION } from '../core/caution.js';
import { UserError } from '../core/errors.js';
import { seededRandom } from '../core/random.js';
import { release } from '../core/tensor.js';
import type { ModelAttribution, ModelPrediction, Verdict } from '../core/verdict.js';
import type { Features } from '../detect/features.js';
import type { DeviceChoice } from '../engine/device-names.js';
import { modestEvaluations } from '../explain/budget.js';
import { Evaluator } from '../explain/game.js';
import { seenPlayers, valuedPlayers } from '../explain/model-game.js';
import { atMostSeen, sentencesOf, wordsOf } from '../explain/segments.js';
import { solve } from '../explain/solver.js';
import { textArena, textSubject } from '../explain/text-game.js';
import { openCheckpoint } from '../model/checkpoint.js';
import { createClassifier } from '../model/classifier.js';
import { operationsPerToken } from '../model/config.js';
import { composeExplanation } from '../report/verdict-words.js';
import { predictedClass } from '../stats/softmax.js';
import type { MeasuringOptions } from './detect-options.js';
import { featureRecipe, type Measurer, openMeasurer, type Running, sentencesToMeasure } from './detector/measurer.js';
import { type Detector, detectorLogits, explainByFeature, isDetector, readDetector } from './detector/saved.js';
import { chooseDevice, networkWork, requireDevice } from './devices/choose.js';
import { DEFAULTS } from './options.js';
import { predictionOf } from './predict.js';
import { openClassifier, requireFiniteLogits } from './trained-classifier.js';

export interface JudgeOptions extends MeasuringOptions, Running {
  model: string[];
  device: DeviceChoice;
  seed?: number;
}

type Opinion = { prediction: Omit<ModelPrediction, 'model'>; attribution: Omit<ModelAttribution, 'model'> };
type Member = (text: string, measure: (measurer: Measurer) => Promise<Features>) => Promise<Opinion>;

/** A text is explained by word if that takes no more tokens than this: a few seconds of bert-base. */
const TOKENS_FOR_WORDS = 4096;
/** Each player costs four passes over the text, so more sentences than this are joined with their neighbours. */
const MOST_SENTENCES = 48;
/** A server lives long enough for a GPU to pay off. */
const EXPECTED_TOKENS = 1e7;

async function transformerMember(model: string, options: JudgeOptions): Promise<Member> {
  const checkpoint = await openCheckpoint(model, options.onProgress);
  const { config, tokenizer, tokenLimit } = checkpoint;
  const { classes, loadWeights } = await openClassifier(checkpoint, options.onProgress);
  const device = await chooseDevice(options, networkWork(EXPECTED_TOKENS * operationsPerToken(config)));
  const weights = await loadWeights();
  const classifier = await createClassifier(device, config, { constants: weights });
  release(weights);
  return async (text) => {
    const { ids, truncated } = tokenizer.tokenize(text, tokenLimit);
    const words = wordsOf(text, ids, tokenizer);
    const by =
      modestEvaluations(seenPlayers(textSubject(text, ids, words))) * ids.length <= TOKENS_FOR_WORDS
        ? 'word'
        : 'sentence';
    const subject = textSubject(
      text,
      ids,
      by === 'word' ? words : atMostSeen(sentencesOf(text, words), MOST_SENTENCES),
    );
    const { logits, game } = await textArena(classifier, [subject], tokenizer.maskId as number).open(0);
    requireFiniteLogits({ data: logits }, checkpoint);
    const { label, probabilities } = predictionOf(classes, logits);
    const { shap, standardErrors, baseValue, value } = await solve(
      new Evaluator(game(predictedClass(logits), () => {})),
      { evaluations: modestEvaluations(seenPlayers(subject)), estimator: 'auto' },
      seededRandom(options.seed ?? DEFAULTS.seed, `coalitions of ${text}`),
    );
    const players = valuedPlayers(subject, shap, standardErrors);
    return {
      prediction: { label, probabilities, truncated },
      attribution: { by, target: label, baseValue, value, players },
    };
  };
}

function detectorMember(detector: Detector, measurer: Measurer): Member {
  return async (_, measure) => {
    const measured = await measure(measurer);
    const { label, probabilities } = predictionOf(detector.classes, detectorLogits(detector, [measured]).data);
    const { target, baseValue, value, players } = explainByFeature(detector, measured);
    return {
      prediction: { label, probabilities, truncated: false },
      attribution: { by: 'feature', target, baseValue, value, players },
    };
  };
}

/** The features in a verdict are those that the options ask for, or else those of the first detector. */
export async function openJudge(options: JudgeOptions): Promise<(text: string) => Promise<Verdict>> {
  await requireDevice(options);
  const names = options.model.map((model) => basename(resolve(model)));
  if (new Set(names).size < names.length)
    throw new UserError('Two models have the same name, by which answers are told apart. Rename a folder.');
  const members: Member[] = [];
  const measurers: Measurer[] = [];
  for (const model of options.model) {
    const detector = isDetector(model) ? await readDetector(model) : undefined;
    if (detector) measurers.push(await openMeasurer(detector.recipe, options));
    members.push(
      detector ? detectorMember(detector, measurers[measurers.length - 1]) : await transformerMember(model, options),
    );
  }
  const isAsked = (options.encoder ?? options.lexicon ?? options.parser) !== undefined;
  const shown =
    (!isAsked && measurers[0]) || (await openMeasurer(await featureRecipe(options, options.onProgress), options));

  return async (text) => {
    const sentences = sentencesToMeasure({ text });
    const [features] = await shown.measure([sentences]);
    const measure = async (measurer: Measurer): Promise<Features> =>
      measurer === shown ? features : (await measurer.measure([sentences]))[0];
    const opinions: Opinion[] = [];
    for (const member of members) opinions.push(await member(text, measure));
    const predictions = opinions.map(({ prediction }, position) => ({ model: names[position], ...prediction }));
    const attributions = opinions.map(({ attribution }, position) => ({ model: names[position], ...attribution }));
    return {
      predictions,
      features,
      attributions,
      explanation: composeExplanation(predictions, attributions),
      caution: CAUTION,
    };
  };
}
