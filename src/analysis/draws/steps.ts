/** The steps of the tests, as a thread runs them. */
import type { Matrix } from '../../core/matrix.js';
import type { CloudRecipe } from '../cloud.js';
import { describeLayer, type LayerDescription } from '../describe.js';
import type { Layer } from '../layer.js';
import { type Rotation, rotated, rotationOf } from '../rotation.js';
import type { NoiseDraw } from '../test-method.js';
import { TESTS, type TestName } from '../tests.js';
import type { Due, LayerObservations } from './families.js';

/** What `prepare` gave for one layer. */
export type Models = Partial<Record<TestName, unknown>>;
/** One layer's drawn values, by test, statistic and draw. */
export type Drawn = Partial<Record<TestName, number[][]>>;

export interface LayerTask {
  layer: Layer;
  due: Due[];
  models?: Models;
  /** With this, the layer is described too, which shares its homology with the tests. */
  describe?: { previous?: Matrix };
}

export async function observeLayer(
  task: LayerTask,
): Promise<{ observations: LayerObservations; description?: LayerDescription }> {
  // Shared work is kept by this copy, and so ends with the task.
  const [layer, observations]: [Layer, LayerObservations] = [{ ...task.layer }, {}];
  for (const { tests, from, to } of task.due)
    for (const name of tests)
      observations[name] = await TESTS[name].observe(
        layer,
        { from, to, seed: layer.settings.seed },
        task.models?.[name],
      );
  return { observations, description: task.describe && describeLayer(layer, task.describe.previous) };
}

export async function prepareLayer(task: { layer: Layer; name: TestName; kept: unknown }): Promise<unknown> {
  return TESTS[task.name].prepare?.({ ...task.layer }, task.kept);
}

export interface NoiseTask {
  /** Each layer has its own. */
  models: Models[];
  tests: TestName[];
  draw: number;
  recipe: CloudRecipe;
  seed: number;
}

/** A rotation costs as much as a layer's draw, so one piece takes it through all layers. */
export async function drawNoise({ models, tests, draw, recipe, seed }: NoiseTask): Promise<Drawn[]> {
  const rotations = new Map<number, Rotation>();
  const turned: NoiseDraw['turned'] = (cloud, norms, copies) => {
    const texts = cloud.contrasts.columns + 1;
    if (!rotations.has(texts)) rotations.set(texts, rotationOf(texts, seed, draw));
    return rotated(cloud, rotations.get(texts) as Rotation, norms, copies);
  };
  const layers: Drawn[] = [];
  for (const own of models) {
    const [noise, drawn]: [NoiseDraw, Drawn] = [{ turned, recipe }, {}];
    for (const name of tests) drawn[name] = (await TESTS[name].draw?.(noise, own[name]))?.map((value) => [value]);
    layers.push(drawn);
  }
  return layers;
}
