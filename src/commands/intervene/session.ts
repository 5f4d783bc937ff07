/** Holds the model while a trial reads its texts once, and then runs its edits as a job that resumes. */
import { sum } from '../../core/arrays.js';
import { HEAD } from '../../core/layers.js';
import { asMatrix, type Matrix, selectRows } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import { type FloatTensor, release } from '../../core/tensor.js';
import { counted, duration, quoted } from '../../core/words.js';
import type { Columns } from '../../data/other-columns.js';
import { NO_COLUMN } from '../../data/table.js';
import { labelColumnsIn, type Truth, taskScore, truthOf } from '../../data/task.js';
import type { LabelledText } from '../../data/texts.js';
import { chooseDevice, networkWork } from '../../devices/choose.js';
import { pooledTokens } from '../../extract/pooling.js';
import {
  costOfEdits,
  intervenedLogits,
  type Passes,
  plainPass,
  type RunPasses,
  SHARES,
  UNTOUCHED,
} from '../../intervene/passes.js';
import type { Conditions } from '../../intervene/results.js';
import { runJob } from '../../jobs/pieces.js';
import { padBatch, runFitting } from '../../model/batch.js';
import { planBatches, scatterOutputs } from '../../model/batch-plan.js';
import { type LayeredNetwork, layeredNetwork } from '../../model/layered-network.js';
import { holdWeights, weightBytes } from '../../model/memory.js';
import { layersAt } from '../../model/parts.js';
import { isDecoder, operationsPerToken } from '../../model/spec.js';
import type { Tokens } from '../../model/tokens.js';
import { requireFiniteLogits, type TrainedClassifier } from '../../model/trained-classifier.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Workspace } from '../../store/draft.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { InterventionOutcome } from '../../store/run/interventions.js';
import type { InterventionSettings } from '../../store/run/record.js';
import { readStates } from '../../store/run/states-file.js';
import { tokensToPool } from '../extract/reading.js';
import type { ParsedInterveneOptions } from './options.js';

export interface RunModel {
  run: RunFolder;
  model: TrainedClassifier;
  maxTokens: number;
  options: ParsedInterveneOptions & Pick<InterventionSettings, 'tokens'>;
}

export interface Session {
  /** The vectors that directions are fitted on, for the layers in which the texts differ. */
  states: Map<string, Matrix>;
  logits: Matrix;
  run: RunPasses;
  /** The texts in batches of like length. */
  batches: number[][];
}

/** Asks one question of a model. */
export interface Experiment {
  settings: Pick<
    InterventionSettings,
    'labelColumn' | 'cycleColumn' | 'itemColumn' | 'within' | 'period' | 'orders' | 'classes'
  >;
  /** The positions in the run of the texts that take part. All else here is in their order. */
  rows: number[];
  texts: LabelledText[];
  columns: Columns;
  truth?: Truth;
  /** The planned edits, and what they are in words. */
  work: { parts: Pick<Passes, 'texts' | 'edits'>[]; words(layers: string): string };
  conduct(
    session: Session,
    conditions: Omit<Conditions, 'column' | 'texts'>,
  ): Promise<Omit<InterventionOutcome, 'device'>>;
}

export function withinOf(run: RunFolder, options: ParsedInterveneOptions): string | undefined {
  const within = options.within ?? run.record.stages.analyze?.settings.within;
  return within === NO_COLUMN ? undefined : within;
}

export function truthAmong({ run, model }: RunModel, columns: Columns, texts: LabelledText[]): Truth | undefined {
  const labelColumns = labelColumnsIn(columns, run.finished('extract').facts.columns.label);
  return truthOf(columns, labelColumns, model.classes, model.checkpoint.spec.head.words && texts);
}

function tokensIn(texts: readonly Tokens[]): number {
  return sum(texts.map(({ ids }) => ids.length));
}

/** Reads all the texts once. The first batch's time is what `onPace` is told. */
async function readTexts(
  { model, options }: RunModel,
  network: LayeredNetwork,
  texts: readonly Tokens[],
  onPace: (secondsPerToken: number) => void,
): Promise<{ read: Record<string, Matrix>; batches: number[][] }> {
  const { spec, device } = network;
  const [batches, read] = [planBatches(texts, device.batchTokens), {} as Record<string, Matrix>];
  const [pooling, total, started] = [
    options.tokens === 'span' ? 'span' : 'mean',
    tokensIn(batches.flat()),
    performance.now(),
  ] as const;
  let done = 0;
  for (const batch of batches) {
    const outputs = await runFitting(device, batch, (part) =>
      plainPass(network, part, (text) => pooledTokens(pooling, text, isDecoder(spec))),
    );
    requireFiniteLogits(outputs[UNTOUCHED], model.checkpoint);
    scatterOutputs(batch, outputs, read, texts.length);
    if (done === 0) onPace((performance.now() - started) / 1000 / padBatch(spec, batch).realRows.shape[0]);
    done += tokensIn(batch);
    options.onProgress({ kind: 'progress', task: 'directions', unit: 'tokens', done, total });
  }
  return { read, batches: batches.map((batch) => batch.flatMap(({ rows }) => rows)) };
}

function passRunner(
  { model, options }: RunModel,
  network: LayeredNetwork,
  texts: readonly Tokens[],
  workspace: Workspace,
  costOf: (part: Pick<Passes, 'texts' | 'edits'>) => number,
): RunPasses {
  return async (pieces) => {
    const named = (name: string): Passes => pieces.find((piece) => piece.name === name) as Passes;
    const read = await runJob<string, Record<string, FloatTensor>>(
      {
        name: 'intervene',
        settings: [workspace.lineage, network.device.name],
        pieces: pieces.map(({ name }) => name),
        unit: 'tokens',
        sizeOf: (name) => Math.ceil(costOf(named(name))),
        compute(name) {
          const { texts: rows, editsOf } = named(name);
          const own = rows.map((row) => ({ ...texts[row], editsAt: editsOf(row) }));
          return runFitting(network.device, own, async (part) => {
            const logits = await intervenedLogits(network, part, (layer, text) => part[text].editsAt(layer));
            for (const pass of Object.values(logits)) requireFiniteLogits(pass, model.checkpoint);
            return logits;
          });
        },
      },
      workspace,
      options.onProgress,
    );
    const results: Record<string, Matrix>[] = [];
    for (const { name } of pieces)
      results.push(Object.fromEntries(Object.entries(await read(name)).map(([pass, own]) => [pass, asMatrix(own)])));
    return results;
  };
}

export async function conduct(
  subject: RunModel,
  experiment: Experiment,
  workspace: Workspace,
): Promise<InterventionOutcome> {
  const { run, model, maxTokens, options } = subject;
  const [{ checkpoint, classes }, { direction, tokens, onProgress }] = [model, options];
  const [{ spec }, { facts, settings }] = [checkpoint, run.finished('extract')];
  const reading = { maxTokens, pooling: tokens === 'span' ? 'span' : 'mean' } as const;
  const texts = tokensToPool(checkpoint, experiment.texts, reading, ({ id }) => `Text ${quoted(id)}`, onProgress);
  const all = layersAt(undefined, spec, { hasPooler: true, classes });
  // The head is of the whole text.
  const layers = all.filter((layer) => layer !== HEAD || tokens === 'all');
  const costOf = ({ texts: rows, edits }: Pick<Passes, 'texts' | 'edits'>): number => {
    const own = rows.map((row) => texts[row]);
    return tokensIn(own) + edits * costOfEdits(spec, layers, own);
  };
  const cost = Math.round(tokensIn(texts) + sum(experiment.work.parts.map(costOf)));
  const device = await chooseDevice(options, networkWork(cost * operationsPerToken(spec), weightBytes(spec)));
  const held = holdWeights(device, await model.loadWeights());
  const network = await layeredNetwork(device, spec, held, all);
  release(held.constants);
  try {
    const { read, batches } = await readTexts(subject, network, texts, (pace) =>
      note(
        onProgress,
        `The cost of ${experiment.work.words(counted(layers.length, 'layer'))}, on ${device.name}: as much as reading ${counted(cost, 'token')}, about ${duration(cost * pace)}.`,
      ),
    );
    const states = new Map<string, Matrix>();
    for (const layer of layers) {
      const isPooled = direction === 'pooled' && facts.layers.includes(layer);
      const own = isPooled ? selectRows(await readStates(run.file('states'), layer), experiment.rows) : read[layer];
      if (!isOnePoint(own)) states.set(layer, own);
    }
    const logits = read[UNTOUCHED];
    const task = read[SHARES] && taskScore({ ...experiment, answers: classes }, logits, [...read[SHARES].data]);
    const outcome = await experiment.conduct(
      { states, logits, batches, run: passRunner(subject, network, texts, workspace, costOf) },
      { direction, tokens, lacksSpan: settings.pooling !== 'span', task },
    );
    return { ...outcome, device: device.name };
  } finally {
    await network.dispose();
  }
}
