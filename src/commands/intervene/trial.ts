/** Runs the classifier under every intervention, a batch of texts at a time. */
import { permutedLabels } from '../../analysis/design.js';
import { maximum, range, sum } from '../../core/arrays.js';
import { type Matrix, rowOf, selectRows } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import { type FloatTensor, release } from '../../core/tensor.js';
import { counted, duration } from '../../core/words.js';
import { chooseDevice, networkWork } from '../../devices/choose.js';
import type { Device } from '../../engine/computation.js';
import { pooledTokens } from '../../extract/pooling.js';
import { Editor } from '../../intervene/editor.js';
import { costOfEdits, intervenedLogits, plainPass } from '../../intervene/passes.js';
import { INTERVENTIONS } from '../../intervene/results.js';
import { runJob } from '../../jobs/pieces.js';
import { runFitting } from '../../model/batch.js';
import { type DistinctText, planBatches, scatterOutputs } from '../../model/batch-plan.js';
import { type LayeredNetwork, layeredNetwork } from '../../model/layered-network.js';
import { holdWeights, requireMemory, weightBytes } from '../../model/memory.js';
import { isDecoder, operationsPerToken } from '../../model/spec.js';
import { tokenizeAll } from '../../model/tokenize.js';
import type { Tokens } from '../../model/tokens.js';
import { requireFiniteLogits, type TrainedClassifier } from '../../model/trained-classifier.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Workspace } from '../../store/draft.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readLogits, readStates } from '../../store/run/states-file.js';
import type { Experiment } from './design.js';
import type { ParsedInterveneOptions as Options } from './options.js';

export interface TrialPlan {
  run: RunFolder;
  model: TrainedClassifier;
  maxTokens: number;
  experiment: Experiment;
  options: Options;
}

interface Session extends TrialPlan {
  device: Device;
  network: LayeredNetwork;
  batches: DistinctText[][];
}

function tokensIn(texts: readonly Tokens[]): number {
  return sum(texts.map(({ ids }) => ids.length));
}

/** Gives the vectors that directions are fitted on, for the layers in which the texts differ. */
async function fittedStates(session: Session): Promise<Map<string, Matrix>> {
  const { run, model, experiment, options, device, network, batches } = session;
  const { spec } = model.checkpoint;
  const means: Record<string, Matrix> = {};
  const total = tokensIn(batches.flat());
  let done = 0;
  for (const batch of options.direction === 'mean' ? batches : []) {
    const outputs = await runFitting(device, batch, (part) =>
      plainPass(network, part, (text) => pooledTokens('mean', text, isDecoder(spec))),
    );
    scatterOutputs(batch, outputs, means, experiment.rows.length);
    done += tokensIn(batch);
    options.onProgress({ kind: 'progress', task: 'directions', unit: 'tokens', done, total });
  }
  const states = new Map<string, Matrix>();
  for (const layer of network.layers)
    states.set(layer, means[layer] ?? selectRows(await readStates(run.file('states'), layer), experiment.rows));
  return new Map([...states].filter(([, own]) => !isOnePoint(own)));
}

async function editorOf(session: Session): Promise<Editor> {
  const { run, experiment, options } = session;
  const { design, rows, control, truth } = experiment;
  const saved = control.kind === 'own' ? await readLogits(run.file('states')) : undefined;
  const modelClasses = design.classes.map((_, label) => Number(truth?.classes[design.labels.indexOf(label)]));
  const logits = saved && rows.map((row) => modelClasses.map((own) => rowOf(saved, row)[own]));
  return new Editor(
    {
      ...design,
      classes: design.classes.length,
      shuffle: (random) => permutedLabels(design, random),
      logits,
      seed: options.seed,
    },
    await fittedStates(session),
  );
}

/** The time is from a plain pass over one batch. */
async function noteCost(session: Session, pending: DistinctText[]): Promise<void> {
  const { model, device, network, batches, options } = session;
  const { spec } = model.checkpoint;
  const started = performance.now();
  await runFitting(device, batches[0], (part) => intervenedLogits(network, part, () => undefined));
  const secondsPerToken = (performance.now() - started) / 1000 / tokensIn(batches[0]);
  const tokens = Math.round(
    tokensIn(pending) +
      INTERVENTIONS.length * costOfEdits(spec, network.layers, pending) +
      (options.direction === 'mean' ? tokensIn(batches.flat()) : 0),
  );
  const work = `${INTERVENTIONS.length} interventions at ${counted(network.layers.length, 'layer')} of ${counted(pending.length, 'text')}`;
  note(
    options.onProgress,
    `The cost of ${work}, on ${device.name}: as much as reading ${counted(tokens, 'token')}, about ${duration(tokens * secondsPerToken)}.`,
  );
}

async function computeLogits(session: Session, workspace: Workspace): Promise<Record<string, Matrix>> {
  const { model, experiment, options, device, network, batches } = session;
  let editor: Editor;
  const read = await runJob<number, Record<string, FloatTensor>>(
    {
      name: 'intervene',
      settings: [workspace.lineage, device.name],
      pieces: range(batches.length),
      unit: 'tokens',
      sizeOf: (batch) => tokensIn(batches[batch]),
      async announce(pending) {
        await noteCost(
          session,
          pending.flatMap((batch) => batches[batch]),
        );
        editor = await editorOf(session);
      },
      async compute(batch) {
        const logits = await runFitting(device, batches[batch], (part) => {
          const edits = part.map(({ rows: [row] }) => editor.editsOf(row));
          return intervenedLogits(network, part, (layer, text) => edits[text](layer));
        });
        for (const own of Object.values(logits)) requireFiniteLogits(own, model.checkpoint);
        return logits;
      },
    },
    workspace,
    options.onProgress,
  );
  const logits: Record<string, Matrix> = {};
  for (const [index, batch] of batches.entries())
    scatterOutputs(batch, await read(index), logits, experiment.rows.length);
  return logits;
}

/** Gives the logits of every pass by its name. */
export async function runTrial(
  plan: TrialPlan,
  workspace: Workspace,
): Promise<{ device: string; logits: Record<string, Matrix> }> {
  const { run, model, maxTokens, experiment, options } = plan;
  const { checkpoint } = model;
  const { layers } = run.finished('extract').facts;
  const tokenized = tokenizeAll(experiment.texts, checkpoint, maxTokens, options.onProgress);
  requireMemory(checkpoint, maximum(tokenized.map(({ ids }) => ids.length)));
  const operations =
    INTERVENTIONS.length * costOfEdits(checkpoint.spec, layers, tokenized) * operationsPerToken(checkpoint.spec);
  const device = await chooseDevice(options, networkWork(operations, weightBytes(checkpoint.spec)));
  // Equal texts may have different labels, so each is run.
  const batches = planBatches(tokenized, device.batchTokens).map((batch) =>
    batch.flatMap(({ rows, ...tokens }) => rows.map((place) => ({ ...tokens, rows: [place] }))),
  );
  const held = holdWeights(device, await model.loadWeights());
  const network = await layeredNetwork(device, checkpoint.spec, held, layers);
  release(held.constants);
  const logits = await computeLogits({ ...plan, device, network, batches }, workspace).finally(network.dispose);
  return { device: device.name, logits };
}
