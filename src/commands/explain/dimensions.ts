/** A layer's reduced directions as the players. They come from a run's states and bases. */

import { mean, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { blocksBefore } from '../../core/layers.js';
import { centred, identity, rowOf, rowProducts, selectRows } from '../../core/matrix.js';
import { quoted } from '../../core/words.js';
import { sampleIgnoringGroups } from '../../data/sample.js';
import { dimensionGames } from '../../explain/dimension-game.js';
import type { Players } from '../../explain/players.js';
import type { Checkpoint } from '../../model/checkpoint.js';
import { layeredNetwork } from '../../model/layered-network.js';
import { isOneVector } from '../../model/spec.js';
import { tokenizeAll } from '../../model/tokenize.js';
import { isOnePoint } from '../../reduce/reduce.js';
import { REDUCERS } from '../../reduce/reducers.js';
import { logitMargin } from '../../stats/softmax.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readBasis, readLogits, readReduced, readShares, readStates } from '../../store/run/states-file.js';
import { requireResidual } from '../run-model.js';
import { BACKGROUND_TEXTS, type ParsedExplainOptions as Options } from './options.js';
import type { Source } from './source.js';

function chooseLayer(run: RunFolder, asked: Options['layer']): string {
  const { layers } = run.finished('extract').facts;
  const layer = String(asked).padStart(2, '0');
  if (layers.includes(layer)) return layer;
  const fault =
    asked === undefined ? '--by dimension needs --layer' : `${run.path} has no layer ${quoted(String(asked))}`;
  throw new UserError(`${fault}. Choose one of ${layers.slice(1).join(', ')}.`);
}

export async function dimensionPlayers(
  run: RunFolder,
  source: Source,
  checkpoint: Checkpoint,
  options: Options,
): Promise<Players & { layer: string; background: string[]; movesAllTokens?: true }> {
  const { spec } = checkpoint;
  const {
    facts: { layers },
    settings: { answers, maxTokens },
  } = run.finished('extract');
  requireResidual(run, '--by dimension');
  if (String(options.answers ?? answers) !== String(answers))
    throw new UserError(`--by dimension takes the answers that a run was made with. Sweep again with these --answers.`);
  const layer = chooseLayer(run, options.layer);
  const { settings } = run.finished('reduce');
  if (settings.standardize)
    throw new UserError(
      `The directions of ${run.path} are not those of the model's states. Run "bettiscope reduce ${run.path} --no-standardize --force" first.`,
    );
  const states = await readStates(run.file('states'), layer);
  if (isOnePoint(states))
    throw new UserError(`Every text has the same state at layer ${layer}, so it has no directions. Choose another.`);
  const basis = REDUCERS[settings.method].keepsAll
    ? identity(states.columns)
    : await readBasis(run.file('bases'), layer);
  if (!basis) {
    throw new UserError(
      `The reducer ${settings.method} has no orthonormal basis to move along. Run "bettiscope reduce ${run.path} --method subspace --force" first.`,
    );
  }

  const background = sampleIgnoringGroups(
    source.all,
    options.background ?? BACKGROUND_TEXTS,
    options.seed,
    'background',
  );
  const offsets = centred(states);
  const shares = answers && (await readShares(run.file('states')));
  const coordinates = {
    ...{ basis, layer, shares: shares && source.rows.map((row) => shares[row]) },
    subjects: rowProducts(selectRows(offsets, source.rows), basis),
    background: rowProducts(selectRows(offsets, background), basis),
  };
  const reduced = await readReduced(run.file('reduced'), layer);
  const logits = await readLogits(run.file('states'));
  const runsOnTokens = !isOneVector(layer, spec);
  const texts = source.rows.map((row) => source.all[row]);
  const subjects = tokenizeAll(texts, checkpoint, maxTokens as number, options.onProgress).map((tokens, index) => ({
    tokens,
    tokensPerEvaluation: background.length * (runsOnTokens ? tokens.ids.length : 1),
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
    shareOfNetwork: 1 - blocksBefore(layer, spec.blocks) / spec.blocks,
    background: background.map((row) => source.all[row].id),
    movesAllTokens: runsOnTokens || undefined,
    backgroundValue: (target) => mean(background.map((row) => logitMargin(rowOf(logits, row), target))),
    subjects,
    openGames: async (device, weights) =>
      dimensionGames(device, await layeredNetwork(device, spec, weights, layers), subjects, coordinates),
  };
}
