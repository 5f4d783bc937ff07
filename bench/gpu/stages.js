// Each stage's work on a random BERT or a random cloud. A stage opens on a device, and gives `run` and `close`.
import { availableParallelism } from 'node:os';
import { persistenceOn } from '../../dist/commands/homology/on-device.js';
import { maximum, range } from '../../dist/core/arrays.js';
import { layerNames } from '../../dist/core/layers.js';
import { selectRows, squaredDistances, zeros } from '../../dist/core/matrix.js';
import { gaussian, seededRandom } from '../../dist/core/random.js';
import { arithmeticOn } from '../../dist/devices/arithmetic.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { barsOf, persistence } from '../../dist/index.js';
import { intervenedLogits } from '../../dist/intervene/passes.js';
import { INTERVENTIONS } from '../../dist/intervene/results.js';
import { runFitting } from '../../dist/model/batch.js';
import { createClassifier } from '../../dist/model/classifier.js';
import { bert } from '../../dist/model/families/bert.js';
import { layeredNetwork } from '../../dist/model/layered-network.js';
import { holdWeights } from '../../dist/model/memory.js';
import { randomWeights } from '../../dist/model/random-weights.js';
import { reducePoints } from '../../dist/reduce/reduce.js';
import { DEFAULT_RECIPE } from '../../dist/train/recipe.js';
import { Trainer } from '../../dist/train/trainer.js';

export const threads = availableParallelism();

/** A network's work is [texts, tokens in each]. */
export const WORK = {
  hardware: {
    blocks: 12,
    rounds: 3,
    extraction: [64, 256],
    training: [16, 128],
    explanation: [1024, 16],
    intervention: [16, 128],
    texts: 20_000,
    cloud: [8000, 4096],
  },
  software: {
    blocks: 1,
    rounds: 1,
    extraction: [2, 32],
    training: [2, 16],
    explanation: [8, 8],
    intervention: [1, 8],
    texts: 200,
    cloud: [300, 768],
  },
};
const HEADS = { hasPooler: true, classes: ['first', 'second'] };

/** Its variances fall off as a real layer's do. */
function cloudOf(count, width) {
  const [cloud, random] = [zeros(count, width), seededRandom(0, 'cloud')];
  return { ...cloud, data: cloud.data.map((_, at) => gaussian(random) / Math.sqrt(1 + (at % width))) };
}

export function largestDifference(found, expected) {
  if (found.length === 0 || found.length !== expected.length || !found.every(Number.isFinite)) return Infinity;
  return maximum(Array.from(found, (value, at) => Math.abs(value - expected[at]) / Math.max(1, Math.abs(value))));
}

const joined = (outputs) => Object.values(outputs).flatMap(({ data }) => Array.from(data));

export function stagesOf(work) {
  const spec = bert.config.parse({
    num_hidden_layers: work.blocks,
    ...(work.width && { hidden_size: work.width, intermediate_size: 4 * work.width, vocab_size: 40 * work.width }),
  });
  const weights = () => randomWeights(spec, HEADS, 0);
  const textsOf = ([texts, tokens]) => {
    const random = seededRandom(0, 'ids');
    return range(texts).map(() => ({ ids: Int32Array.from(range(tokens), () => random() * spec.vocabulary) }));
  };
  return {
    async extraction(device) {
      const extractor = await createExtractor(device, spec, { ...HEADS, load: weights }, 'cls');
      const texts = textsOf(work.extraction);
      return { run: () => extractor.run(texts), numbersOf: joined, close: extractor.dispose };
    },
    training(device) {
      const examples = textsOf(work.training).map(({ ids }, text) => ({ ids, label: text % 2 }));
      const trainer = new Trainer(device, spec, weights(), examples, { ...DEFAULT_RECIPE, batchSize: examples.length });
      let step = 0;
      return {
        run: () => trainer.step({ step: step++, examples, learningRate: 1e-5, usesDropout: false }),
        numbersOf: Object.values,
        close: () => trainer.dispose(),
      };
    },
    async explanation(device) {
      const classifier = await createClassifier(device, spec, holdWeights(device, weights()));
      const texts = textsOf(work.explanation);
      return { run: () => classifier.run(texts), numbersOf: joined, close: classifier.dispose };
    },
    async intervention(device) {
      const layers = layerNames(spec.blocks + 1, false);
      const network = await layeredNetwork(device, spec, holdWeights(device, weights()), layers);
      const edits = Object.fromEntries(INTERVENTIONS.map((name) => [name, { shift: cloudOf(1, spec.width).data }]));
      const texts = textsOf(work.intervention);
      return {
        run: () => runFitting(device, texts, (batch) => intervenedLogits(network, batch, () => edits)),
        numbersOf: joined,
        close: network.dispose,
      };
    },
    reduction(device) {
      const [states, heavy] = [cloudOf(work.texts, 768), device.name === 'cpu' ? undefined : arithmeticOn(device)];
      return {
        run: () => reducePoints(states, { method: 'subspace', dims: 50, iterations: 2, seed: 0 }, heavy),
        // Directions of nearly equal variance may turn among themselves, which leaves the distances as they are.
        numbersOf: ({ points }) => squaredDistances(selectRows(points, range(100))).data.map(Math.sqrt),
      };
    },
    homology(device) {
      const cloud = cloudOf(...work.cloud);
      return {
        run: () =>
          device.name === 'cpu' ? persistence(cloud, { threads }) : persistenceOn(device, cloud, { threads }),
        numbersOf({ diagrams: [components, loops], scale }) {
          const lengths = Float64Array.from(barsOf(loops), ([birth, death]) => death - birth).sort();
          return [...components.filter(Number.isFinite), ...lengths.slice(-50), scale];
        },
      };
    },
  };
}
