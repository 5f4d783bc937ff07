/** Every flag, with its help text. Values are only converted here; the workflows' schemas check them. */

import { PLAYER_KINDS } from '../core/explanation.js';
import { CALIBRATIONS } from '../core/training.js';
import { DEVICE_CHOICES } from '../engine/device-names.js';
import { POOLINGS } from '../extract/pooling.js';
import { METHODS } from '../reduce/methods.js';
import { DEFAULT_RECIPE as RECIPE } from '../train/recipe.js';
import { DEFAULTS } from '../workflows/options.js';

export interface Flag {
  kind: 'text' | 'texts' | 'number' | 'numbers' | 'toggle';
  help: string;
}

export const FLAGS = {
  model: { kind: 'text', help: `Hub id or folder of a BERT, RoBERTa, DistilBERT or GPT-2 (default ${DEFAULTS.model})` },
  out: { kind: 'text', help: 'Run folder (default: one under runs/, named from the input and options)' },
  sample: { kind: 'number', help: `How many texts to use, or "all" (default ${DEFAULTS.sample}; for extract, all)` },
  maxTokens: { kind: 'number', help: "Truncate texts to this many tokens (default: the model's limit)" },
  pooling: {
    kind: 'text',
    help: `A text's state: ${POOLINGS.join(', ')} (default ${DEFAULTS.pooling}; last for GPT-2)`,
  },
  textColumn: { kind: 'text', help: 'Column of texts (default: found by name)' },
  labelColumn: { kind: 'text', help: 'Column of labels, or "none"' },
  idColumn: { kind: 'text', help: 'Column of ids, or "none"' },
  groupColumn: { kind: 'text', help: 'Column of groups that a sample keeps whole, or "none"' },
  classColumns: {
    kind: 'texts',
    help: 'For a table with a column of texts for each class: those columns, as A,B or LABEL=A,LABEL=B',
  },
  sheet: { kind: 'text', help: 'Sheet of an .xlsx file (default: the one with a text column)' },
  encoding: { kind: 'text', help: 'Encoding of the file, such as utf-8, windows-1252 or gbk (default: detected)' },
  header: { kind: 'toggle', help: 'The first row names the columns. With --no-header, they are named 1, 2 and so on' },
  quotes: { kind: 'toggle', help: 'Quotation marks enclose cells. With --no-quotes, they are part of the texts' },
  trained: {
    kind: 'text',
    help: 'Texts that the model was fine-tuned on: include or exclude (default: sweep excludes, extract includes)',
  },
  validation: { kind: 'text', help: 'Your own validation texts' },
  test: { kind: 'text', help: 'Your own test texts' },
  validationShare: { kind: 'number', help: `Share of the texts to validate on (default ${DEFAULTS.partShare})` },
  testShare: { kind: 'number', help: `Share of the texts to test on (default ${DEFAULTS.partShare})` },
  head: {
    kind: 'text',
    help: 'The classifier on top of the encoder: linear (default), or bilstm for up to 128 tokens',
  },
  epochs: { kind: 'number', help: `Passes over the training texts (default ${RECIPE.epochs})` },
  batchSize: { kind: 'number', help: `Texts in a batch (default ${RECIPE.batchSize})` },
  accumulate: { kind: 'number', help: `Batches in an optimiser step (default ${RECIPE.accumulate})` },
  learningRate: { kind: 'number', help: `Peak learning rate (default ${RECIPE.learningRate})` },
  warmup: { kind: 'number', help: `Share of the steps for warm-up (default ${RECIPE.warmup})` },
  weightDecay: {
    kind: 'number',
    help: `AdamW's decay, of all but biases and layer norms (default ${RECIPE.weightDecay})`,
  },
  clip: { kind: 'number', help: `Largest gradient norm; 0 for none (default ${RECIPE.clip})` },
  dropout: { kind: 'number', help: "Use this rate of dropout, instead of the model's own" },
  dropoutUntil: {
    kind: 'number',
    help: `Share of the steps that use dropout (default ${RECIPE.dropoutUntil}; with --dropout, 1)`,
  },
  freeze: { kind: 'number', help: 'Leave the embeddings and this many blocks untrained (default 0: train all)' },
  classWeights: { kind: 'text', help: `none or balanced (default ${RECIPE.classWeights})` },
  evaluationsPerEpoch: { kind: 'number', help: `How often to validate (default ${RECIPE.evaluationsPerEpoch})` },
  patience: {
    kind: 'number',
    help: `Stop after this many validations without gain; 0 never (default ${RECIPE.patience})`,
  },
  calibration: {
    kind: 'text',
    help: `How validation texts correct the last layer: ${CALIBRATIONS.join(', ')} (default ${RECIPE.calibration})`,
  },
  checkpointSeconds: { kind: 'number', help: `Time between checkpoints (default ${DEFAULTS.checkpointSeconds})` },
  method: { kind: 'text', help: `Reducer: ${METHODS.join(', ')} (default ${DEFAULTS.method})` },
  dims: { kind: 'number', help: `Dimensions to keep (default ${DEFAULTS.dims})` },
  iterations: {
    kind: 'number',
    help: `Subspace iterations; 0 is a random projection (default ${DEFAULTS.iterations})`,
  },
  standardize: { kind: 'toggle', help: 'Bring each coordinate to mean 0 and variance 1 first' },
  texts: {
    kind: 'text',
    help: 'For a file of states: a table with the label, and any text, id and group, of each row',
  },
  layerAxis: { kind: 'number', help: 'For a file of states: 0 if its layers come first, 1 if its texts do' },
  like: { kind: 'text', help: "Take this run's texts and settings, except its model" },
  tested: { kind: 'number', help: `The most texts to analyse (default ${DEFAULTS.tested})` },
  draws: { kind: 'number', help: `Draws of the null for Rips and clusters; 0 for no test (default ${DEFAULTS.draws})` },
  alphaDraws: { kind: 'number', help: `Draws of the null for Alpha (default ${DEFAULTS.alphaDraws})` },
  permutations: {
    kind: 'number',
    help: `Shuffles of the labels, to test the classes (default ${DEFAULTS.permutations})`,
  },
  alphaClasses: { kind: 'toggle', help: "Test the classes' Alpha loops too" },
  tsne: { kind: 'toggle', help: 'Add t-SNE maps, which are slow' },
  excerpt: { kind: 'number', help: `Characters of each text in the page; 0 for none (default ${DEFAULTS.excerpt})` },
  maxDim: {
    kind: 'number',
    help: `Highest dimension of homology: up to 2, or 10 for Rips of a file (default ${DEFAULTS.maxDim})`,
  },
  metric: { kind: 'text', help: 'The distance between points: euclidean, angular or chord (default euclidean)' },
  cycles: { kind: 'number', help: `How many of the longest H1 bars get a cycle (default ${DEFAULTS.cycles})` },
  simplices: { kind: 'toggle', help: "Keep each bar's birth and death simplex, in --json or in a run's diagrams.h5" },
  threshold: { kind: 'number', help: 'For a file: stop at this diameter, and mark the bars that it cuts off' },
  format: {
    kind: 'text',
    help: "For a file: one of Ripser's, such as lower-distance, upper-distance, sparse, binary or dipha",
  },
  against: { kind: 'text', help: 'For a file: give distances to the diagrams of this other cloud, or saved ones' },
  order: { kind: 'number', help: 'The order of the Wasserstein distance (default 1)' },
  norm: { kind: 'text', help: "The Wasserstein distance's norm between bars: max or euclidean (default max)" },
  vectors: { kind: 'toggle', help: 'For a file: add Betti curves, landscapes and persistence images' },
  resolution: { kind: 'number', help: `The vectors' steps, and pixels on a side (default ${DEFAULTS.resolution})` },
  extent: { kind: 'number', help: 'The diameter at which the vectors end (default: the last death)' },
  explicit: { kind: 'toggle', help: 'For a file: build the Alpha complex itself below --threshold, up to tetrahedra' },
  weights: {
    kind: 'text',
    help: 'A file with a weight for each point of the explicit complex. Values are then powers',
  },
  scales: { kind: 'numbers', help: `Where the Betti table is taken, in mean distances (default ${DEFAULTS.scales})` },
  input: { kind: 'text', help: 'For a file: its rows are points or distances' },
  complex: { kind: 'text', help: 'For a file: rips or alpha (default rips)' },
  diameters: { kind: 'numbers', help: 'For a file: give Betti numbers at these diameters, such as 3,5,7' },
  text: { kind: 'text', help: 'Explain this one text, and without --out only print the result' },
  by: {
    kind: 'text',
    help: `The players: ${PLAYER_KINDS.join(', ')} (default: words if they are cheap, else sentences; features for a detector)`,
  },
  target: { kind: 'text', help: "The class to explain (default: each text's predicted one)" },
  evaluations: {
    kind: 'number',
    help: 'The most coalitions to evaluate for a text (default: from a budget of tokens)',
  },
  tolerance: { kind: 'number', help: 'Sample until no standard error is above this' },
  estimator: { kind: 'text', help: "auto, or linear for Kernel SHAP's regression alone (default auto)" },
  layer: { kind: 'text', help: 'With --by dimension: the layer, such as 12 or head' },
  background: {
    kind: 'number',
    help: `With --by dimension: how many texts lend their coordinates (default ${DEFAULTS.background})`,
  },
  encoder: { kind: 'text', help: `Hub id or folder of the sentence encoder, or "none" (default ${DEFAULTS.encoder})` },
  embedding: { kind: 'text', help: 'Use only bow or sbert (default: both, and for Rips their mixes)' },
  lexicon: { kind: 'text', help: 'Add word categories: a file in Empath\'s format, or "empath" to fetch that once' },
  parser: { kind: 'text', help: 'Add features of syntax trees: link-grammar' },
  bags: { kind: 'number', help: `How many boosted models to average (default ${DEFAULTS.bags})` },
  pairs: { kind: 'number', help: `The most terms for pairs of features (default ${DEFAULTS.pairs})` },
  host: { kind: 'text', help: 'Address to listen on. Anyone who reaches it can use it (default 127.0.0.1)' },
  port: { kind: 'number', help: `Port to listen on; 0 for any free one (default ${DEFAULTS.port})` },
  queue: { kind: 'number', help: `How many requests may wait (default ${DEFAULTS.queue})` },
  executor: { kind: 'text', help: 'Where the work runs: local (default) or slurm' },
  shard: { kind: 'text', help: 'Do only share I/N of the next stage. The command without this flag merges the shares' },
  tasks: { kind: 'number', help: `For Slurm: tasks in a job array (default ${DEFAULTS.tasks})` },
  partition: { kind: 'text', help: 'For Slurm: the partition' },
  account: { kind: 'text', help: 'For Slurm: the account' },
  gpus: { kind: 'text', help: 'For Slurm: GPUs for each task, such as 1 or a100:1' },
  time: { kind: 'text', help: 'For Slurm: time for each task, such as 2:00:00' },
  memory: { kind: 'text', help: 'For Slurm: memory for each task, such as 8G' },
  wait: { kind: 'toggle', help: 'For Slurm: wait for the jobs, and print the result' },
  force: { kind: 'toggle', help: 'Overwrite finished results' },
  device: { kind: 'text', help: `Where the heavy work runs: ${DEVICE_CHOICES.join(', ')} (default auto)` },
  threads: { kind: 'number', help: 'Threads to use (default: all cores)' },
  seed: { kind: 'number', help: `Seed for all that is random (default ${DEFAULTS.seed})` },
  json: { kind: 'toggle', help: 'Print the result as one JSON document' },
  quiet: { kind: 'toggle', help: 'Print no progress or notes' },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

/** What is not a number stays text, so that the error can quote it. */
function numberOrText(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function convertFlag({ kind }: Flag, value: unknown): unknown {
  if (kind === 'texts') return String(value).split(',');
  if (kind === 'number') return numberOrText(String(value));
  return kind === 'numbers' ? String(value).split(',').map(numberOrText) : value;
}
