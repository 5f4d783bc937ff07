/** Who the players are: each text's words or sentences, or a layer's reduced directions. */
import { mean, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { PlayerKind } from '../../core/explanation.js';
import { centred, identity, rowOf, rowProducts, selectRows } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import type { FloatTensor } from '../../core/tensor.js';
import { counted, quoted } from '../../core/words.js';
import { sampleIgnoringGroups } from '../../data/sample.js';
import type { Device } from '../../engine/computation.js';
import { modestEvaluations, TOKENS_PER_TEXT } from '../../explain/budget.js';
import { dimensionArena } from '../../explain/dimension-game.js';
import { type Arena, type Subject, seenPlayers } from '../../explain/model-game.js';
import { sentencesOf, wordsOf } from '../../explain/segments.js';
import { blocksBefore, isOneVector, splitNetwork } from '../../explain/split-network.js';
import { type TextSubject, textArena, textSubject } from '../../explain/text-game.js';
import { createClassifier } from '../../model/classifier.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { ParsedExplainOptions as Options } from '../explain-options.js';
import { DEFAULTS } from '../options.js';
import type { RunFolder } from '../run/folder.js';
import { readBasis, readReduced, readStates } from '../run/states-file.js';
import { tokenizeAll } from '../tokenize.js';
import type { Source } from './source.js';

export interface Cast {
  by: PlayerKind;
  /** For dimensions. */
  layer?: string;
  /** For dimensions: the ids of the background texts. */
  background?: string[];
  /** One for each text to explain. */
  subjects: Subject[];
  /** How much of the network an evaluation runs. */
  shareOfNetwork: number;
  openArena(device: Device, weights: Record<string, FloatTensor>): Promise<Arena>;
}

function tokenIds({ all, rows, checkpoint, maxTokens }: Source, { onProgress }: Options): Int32Array[] {
  const texts = rows.map((row) => all[row]);
  return tokenizeAll(texts, checkpoint, maxTokens, onProgress).map(({ ids }) => ids);
}

/** Words, if the budget of tokens pays for a modest sample of their coalitions. */
function chooseKind(words: Subject[], sentences: Subject[], { onProgress }: Options): 'word' | 'sentence' {
  const needed = mean(words.map((subject) => modestEvaluations(seenPlayers(subject)) * subject.tokensPerEvaluation));
  const isAffordable = needed <= TOKENS_PER_TEXT;
  const isOneSentence = sentences.every((subject) => seenPlayers(subject) === 1);
  const by = isAffordable || isOneSentence ? 'word' : 'sentence';
  const cost = `words need ${counted(Math.round(needed), 'token')} a text, ${isAffordable ? 'within' : 'over'} the budget of ${counted(TOKENS_PER_TEXT, 'token')}`;
  const reason = isAffordable || !isOneSentence ? cost : 'no text has a second sentence';
  note(onProgress, `Explaining by ${by}: ${reason}. Choose with --by.`);
  return by;
}

export function castOfTexts(source: Source, options: Options): Cast {
  const { config, tokenizer } = source.checkpoint;
  const segmented = tokenIds(source, options).map((ids, index) => {
    const { id, text } = source.all[source.rows[index]];
    const words = wordsOf(text, ids, tokenizer);
    if (words.length === 0)
      throw new UserError(`Text ${quoted(id)} has only invisible characters. Give it at least one word, or delete it.`);
    return { text, ids, words };
  });
  const subjectsBy = (kind: PlayerKind): TextSubject[] =>
    segmented.map(({ text, ids, words }) => textSubject(text, ids, kind === 'word' ? words : sentencesOf(text, words)));
  const by = options.by ?? chooseKind(subjectsBy('word'), subjectsBy('sentence'), options);
  const subjects = subjectsBy(by);
  return {
    by,
    subjects,
    shareOfNetwork: 1,
    openArena: async (device, constants) =>
      textArena(await createClassifier(device, config, { constants }), subjects, tokenizer.maskId as number),
  };
}

function chooseLayer(run: RunFolder, asked: Options['layer']): string {
  const { layers } = run.finished('extract').facts;
  const layer = String(asked).padStart(2, '0');
  if (layers.includes(layer)) return layer;
  const fault =
    asked === undefined ? '--by dimension needs --layer' : `${run.path} has no layer ${quoted(String(asked))}`;
  throw new UserError(`${fault}. Choose one of ${layers.slice(1).join(', ')}.`);
}

export async function castOfDimensions(run: RunFolder, source: Source, options: Options): Promise<Cast> {
  const { config } = source.checkpoint;
  const layer = chooseLayer(run, options.layer);
  const { pooling } = run.finished('extract').settings;
  if (pooling !== 'cls')
    throw new UserError(`${run.path} has ${pooling} pooling, but dimensions act on [CLS]. Sweep with --pooling cls.`);
  const { settings } = run.finished('reduce');
  if (settings.standardize)
    throw new UserError(
      `The directions of ${run.path} are not those of the model's states. Run "bettiscope reduce ${run.path} --no-standardize --force" first.`,
    );
  const states = await readStates(run.file('states'), layer);
  if (isOnePoint(states))
    throw new UserError(`Every text has the same state at layer ${layer}, so it has no directions. Choose another.`);
  const basis = settings.method === 'none' ? identity(states.columns) : await readBasis(run.file('bases'), layer);
  if (!basis) {
    throw new UserError(
      `The reducer ${settings.method} has no orthonormal basis to move along. Run "bettiscope reduce ${run.path} --method subspace --force" first.`,
    );
  }

  const background = sampleIgnoringGroups(
    source.all,
    options.background ?? DEFAULTS.background,
    options.seed,
    'background',
  );
  const offsets = centred(states);
  const coordinates = {
    subjects: rowProducts(selectRows(offsets, source.rows), basis),
    background: rowProducts(selectRows(offsets, background), basis),
  };
  const reduced = await readReduced(run.file('reduced'), layer);
  const runsOnTokens = !isOneVector(layer, config);
  const subjects = tokenIds(source, options).map((ids, index) => ({
    ids,
    tokensPerEvaluation: background.length * (runsOnTokens ? ids.length : 1),
    players: range(basis.rows).map((direction) => ({
      text: `dimension ${direction}`,
      start: null,
      end: null,
      unseen: false,
      coordinate: rowOf(reduced, source.rows[index])[direction],
    })),
  }));
  return {
    by: 'dimension',
    layer,
    shareOfNetwork: 1 - blocksBefore(layer, config) / config.num_hidden_layers,
    background: background.map((row) => source.all[row].id),
    subjects,
    openArena: async (device, weights) =>
      dimensionArena(device, await splitNetwork(device, config, weights, layer, basis), subjects, coordinates),
  };
}
