// Each stage on a GPU and on the CPU, with PyTorch beside them if it is there: gpu.js [DEVICE]. It downloads nothing.
// A device that is no hardware gets far smaller work, and no verdict on the targets.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { median, range } from '../dist/core/arrays.js';
import { seededRandom } from '../dist/core/random.js';
import { arithmeticOn } from '../dist/devices/arithmetic.js';
import { openSearcher } from '../dist/devices/cofacet-search.js';
import { probe } from '../dist/devices/probe.js';
import { describeDevice } from '../dist/devices/report.js';
import { openDevice } from '../dist/engine/device.js';
import { ACCELERATORS } from '../dist/engine/device-names.js';
import { createExtractor } from '../dist/extract/extractor.js';
import { matrixFromRows } from '../dist/index.js';
import { startWorkerPool } from '../dist/jobs/worker-pool.js';
import { createClassifier } from '../dist/model/classifier.js';
import { bert } from '../dist/model/families/bert.js';
import { randomWeights } from '../dist/model/random-weights.js';
import { reducePoints } from '../dist/reduce/reduce.js';
import { findComponents } from '../dist/topology/components.js';
import { Filtration } from '../dist/topology/filtration.js';
import { metricOfPoints } from '../dist/topology/metric.js';
import { HEADS_PER_CHUNK, scanAlphaEdges } from '../dist/topology/scan/alpha-edges.js';
import { edgeApexes } from '../dist/topology/scan/apexes.js';
import { scanWithDevice } from '../dist/topology/scan/with-device.js';
import { DEFAULT_RECIPE } from '../dist/train/recipe.js';
import { Trainer } from '../dist/train/trainer.js';
import { gaussianCloud } from '../test/support/numbers.js';
import { here, PYTHON, target } from './support.js';

const threads = availableParallelism();
const name = process.argv[2] ?? 'webgpu';
const report = ACCELERATORS.includes(name)
  ? await probe({ name, threads, withSpeeds: false })
  : { problem: `name one of ${ACCELERATORS.join(', ')}.` };
if (!report.usable) {
  console.error(`${name} cannot be used: ${report.problem}`);
  process.exit(2);
}
// A stage's work is [texts, tokens in each].
const WORK = report.isHardware
  ? {
      blocks: 12,
      rounds: 3,
      extraction: [64, 256],
      training: [16, 128],
      explanation: [1024, 16],
      texts: 20_000,
      points: 8000,
    }
  : { blocks: 2, rounds: 1, extraction: [2, 32], training: [2, 16], explanation: [8, 8], texts: 200, points: 400 };
const spec = bert.config.parse({ num_hidden_layers: WORK.blocks });
const CLASSES = ['first', 'second'];
const weights = () => randomWeights(spec, { hasPooler: true, classes: CLASSES }, 0);

function idsOf([texts, tokens]) {
  const random = seededRandom(0, 'ids');
  return range(texts).map(() => ({ ids: Int32Array.from(range(tokens), () => random() * spec.vocabulary) }));
}

/** With variances that fall off as a real layer's do. */
function cloudOf(count, width) {
  return matrixFromRows(
    gaussianCloud(count, width).map((point) => point.map((value, axis) => value / Math.sqrt(axis + 1))),
  );
}

/** The median after a first run, which may compile shaders. `result` is the first run's. */
async function timed(run) {
  const result = await run();
  const times = [];
  for (const _ of range(WORK.rounds)) {
    const started = performance.now();
    await run();
    times.push((performance.now() - started) / 1000);
  }
  return { seconds: median(times), result };
}

const STAGES = {
  async extraction(device) {
    const extractor = await createExtractor(device, spec, { hasPooler: true, classes: CLASSES, load: weights }, 'cls');
    const ids = idsOf(WORK.extraction);
    return timed(async () => (await extractor.run(ids)).head.data).finally(extractor.dispose);
  },
  async training(device) {
    const examples = idsOf(WORK.training).map(({ ids }, text) => ({ ids, label: text % 2 }));
    const trainer = new Trainer(device, spec, weights(), examples, { ...DEFAULT_RECIPE, batchSize: examples.length });
    let step = 0;
    const run = async () =>
      Object.values(await trainer.step({ step: step++, examples, learningRate: 1e-5, usesDropout: false }));
    return timed(run).finally(() => trainer.dispose());
  },
  async explanation(device) {
    const classifier = await createClassifier(device, spec, { constants: weights() });
    const ids = idsOf(WORK.explanation);
    return timed(async () => (await classifier.run(ids)).logits.data).finally(classifier.dispose);
  },
  async reduction(device) {
    const [states, heavy] = [cloudOf(WORK.texts, 768), device.name === 'cpu' ? undefined : arithmeticOn(device)];
    return timed(
      async () =>
        (await reducePoints(states, { method: 'subspace', dims: 50, iterations: 2, seed: 0 }, heavy)).points.data,
    );
  },
  async scan(device) {
    const { run, close } = startWorkerPool(new URL('../dist/topology/kernels.js', import.meta.url), threads);
    const metric = metricOfPoints(cloudOf(WORK.points, 50), run);
    const filtration = Filtration.of(metric, 'alpha', Infinity);
    const { forest } = findComponents(filtration, metric.rows);
    return timed(async () => {
      const apexes = edgeApexes(filtration, forest);
      if (device.name === 'cpu') run(scanAlphaEdges, { filtration, apexes }, Math.ceil(metric.size / HEADS_PER_CHUNK));
      else await scanWithDevice(filtration, apexes, 1, (table) => openSearcher(device, table), run);
      return apexes;
    }).finally(close);
  },
};
const LEAST_SPEED_UP = { extraction: 10, training: 10, scan: 5 };

const peer = spawnSync(PYTHON, [here('peers/gpu.py'), JSON.stringify(WORK)], { encoding: 'utf8' });
const pytorch = peer.status === 0 ? JSON.parse(peer.stdout) : undefined;
console.log(
  `${describeDevice(report)} beside ${threads} threads. PyTorch: ${pytorch?.device ?? 'not found'}. ${JSON.stringify(WORK)}`,
);
for (const [stage, measureOn] of Object.entries(STAGES)) {
  const gpu = await measureOn(await openDevice(report.name, threads, report.isHardware));
  const cpu = await measureOn(await openDevice('cpu', threads));
  const difference = gpu.result.reduce((most, value, at) => Math.max(most, Math.abs(value - cpu.result[at])), 0);
  const times = Object.entries({ [report.name]: gpu.seconds, cpu: cpu.seconds, PyTorch: pytorch?.[stage] })
    .filter(([, seconds]) => seconds)
    .map(([name, seconds]) => `${name} ${seconds.toPrecision(3)} s`);
  console.log(`${stage}: ${times.join(', ')}; results differ by ${difference.toPrecision(2)}`);
  if (!report.isHardware || !LEAST_SPEED_UP[stage]) continue;
  target('  Time over the CPU’s', gpu.seconds / cpu.seconds, 1 / LEAST_SPEED_UP[stage]);
  if (pytorch?.[stage] && pytorch.device !== 'cpu') target('  Time over PyTorch’s', gpu.seconds / pytorch[stage], 3);
}
if (!report.isHardware) console.log('This device is no GPU, so the targets were not measured.');
