/** The one loop that draws: it observes each layer, and then draws in rounds until every test is settled. */

import { maximum, range } from '../../core/arrays.js';
import { FEWEST_DRAWS } from '../../stats/significance.js';
import type { LayerDescription } from '../describe.js';
import type { Layer } from '../layer.js';
import type { Findings } from '../test-method.js';
import { TESTS, type TestName } from '../tests.js';
import type { Workers } from '../threads.js';
import { type Due, drawsDue, findingsOf, type LayerObservations, type Plan } from './families.js';
import type { Drawn, Models } from './steps.js';

interface Settled {
  findings: Findings[];
  observations: LayerObservations[];
  /** These are there if they were asked for. */
  descriptions: LayerDescription[];
}

type Piece = { layer: number; due: Due[] } | { draw: number; tests: TestName[] };

/** A layer's shuffles go together, since they have work to set up, and a draw of noise goes through all layers. */
function piecesFor(due: Due[], layers: number): Piece[] {
  const ofNoise = due.filter(({ tests }) => TESTS[tests[0]].draw);
  const shuffled = due.filter((own) => !ofNoise.includes(own));
  const draws = range(maximum([0, ...ofNoise.map(({ to }) => to)])).map((draw) => ({
    draw,
    tests: ofNoise.flatMap(({ tests, from, to }) => (draw >= from && draw < to ? tests : [])),
  }));
  return [
    ...range(shuffled.length > 0 ? layers : 0).map((layer) => ({ layer, due: shuffled })),
    ...draws.filter(({ tests }) => tests.length > 0),
  ];
}

function drawnIn(observations: LayerObservations): Drawn {
  return Object.fromEntries(
    Object.entries(observations).flatMap(([name, own]) =>
      own ? [[name, own.statistics.map(({ drawn }) => drawn)]] : [],
    ),
  );
}

export class Rounds {
  private observations: LayerObservations[] = [];
  private readonly models = new Map<unknown, Promise<unknown>[]>();

  /** `drawn` has an entry for each layer, with any draws of an earlier analysis, and grows. */
  constructor(
    private readonly layers: readonly Layer[],
    private readonly plan: Plan,
    private readonly workers: Workers,
    readonly drawn: Drawn[] = layers.map(() => ({})),
  ) {}

  /** `task` names the work in the progress bar. */
  async settle(task: string, names: readonly TestName[], describes = false): Promise<Settled> {
    const { layers, plan, workers } = this;
    const first = names.map((name): Due => {
      const isWhole = TESTS[name].isCheap || typeof TESTS[name].plan === 'number';
      return { tests: [name], from: 0, to: isWhole ? plan[name] : Math.min(FEWEST_DRAWS, plan[name]) };
    });
    const pieces = range(layers.length).map((layer) => ({ layer, due: first }));
    const outputs = await workers.each(task, pieces, ({ layer, due }) =>
      workers.call('observeLayer', {
        layer: layers[layer],
        due,
        describe: describes ? { previous: layers[layer - 1]?.reduced } : undefined,
      }),
    );
    this.observations = outputs.map(({ observations }, layer) => this.withEarlierDraws(observations, layer));
    for (let due = drawsDue(this.observations, plan); due.length > 0; due = drawsDue(this.observations, plan))
      await this.drawOn(piecesFor(due, layers.length));
    for (const [layer, own] of this.observations.entries()) Object.assign(this.drawn[layer], drawnIn(own));
    return {
      findings: findingsOf(this.observations, plan),
      observations: this.observations,
      descriptions: outputs.flatMap(({ description }) => description ?? []),
    };
  }

  private withEarlierDraws(observations: LayerObservations, layer: number): LayerObservations {
    for (const [name, earlier] of Object.entries(this.drawn[layer]))
      for (const [place, own] of (observations[name as TestName]?.statistics ?? []).entries())
        if (earlier[place].length > own.drawn.length) own.drawn = earlier[place];
    return observations;
  }

  private async drawOn(pieces: Piece[]): Promise<void> {
    const { layers, workers } = this;
    const outputs = await workers.each('more draws', pieces, async (piece): Promise<Drawn[]> => {
      if ('draw' in piece) {
        const models = await Promise.all(layers.map((_, layer) => this.modelsOf(layer, piece.tests)));
        return workers.call('drawNoise', { ...piece, models, recipe: layers[0].recipe, seed: layers[0].settings.seed });
      }
      const { layer, due } = piece;
      const models = await this.modelsOf(
        layer,
        due.flatMap(({ tests }) => tests),
      );
      const { observations } = await workers.call('observeLayer', { layer: layers[layer], due, models });
      return layers.map((_, own) => (own === layer ? drawnIn(observations) : {}));
    });
    for (const [layer, drawn] of outputs.flatMap((byLayer) => [...byLayer.entries()]))
      for (const [name, values] of Object.entries(drawn))
        for (const [place, own] of (this.observations[layer][name as TestName]?.statistics ?? []).entries())
          own.drawn = own.drawn.concat(values[place]);
  }

  private async modelsOf(layer: number, names: readonly TestName[]): Promise<Models> {
    const models: Models = {};
    for (const name of names.filter((own) => TESTS[own].prepare)) {
      const known = this.models.get(TESTS[name].prepare) ?? [];
      this.models.set(TESTS[name].prepare, known);
      const kept = this.observations[layer][name]?.kept;
      known[layer] ??= this.workers.call('prepareLayer', { layer: this.layers[layer], name, kept });
      models[name] = await known[layer];
    }
    return models;
  }
}
