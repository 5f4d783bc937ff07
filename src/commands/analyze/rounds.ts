/** The analysis's heavy work, in rounds: first every layer and the first draws, then more for each test that is not settled. */

import type { CloudRecipe } from '../../analysis/cloud.js';
import type { TextFacts } from '../../analysis/design.js';
import { type Drawn, drawsDue, type Statistics } from '../../analysis/draws/families.js';
import type { fitProbe } from '../../analysis/draws/shuffles.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { type NullModel, nullStatistics } from '../../analysis/null-model.js';
import { FEWEST_TESTED, testable } from '../../analysis/results.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { NULL_TESTS, type NullTest, type TestName } from '../../analysis/test-names.js';
import type { AnalysisCall } from '../../analysis/threads.js';
import { maximum, positionsByKey, range } from '../../core/arrays.js';
import type { Matrix } from '../../core/matrix.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { resultsOf } from '../../jobs/pieces.js';
import { fixed } from '../../report/kit/numbers.js';
import { FEWEST_DRAWS } from '../../stats/significance.js';
import type { Workspace } from '../../store/draft.js';

export interface AnalysisWork {
  layers: { layer: string; states: Matrix }[];
  facts: TextFacts;
  recipe: CloudRecipe;
  settings: AnalysisSettings;
  workspace: Workspace;
  call: AnalysisCall;
  concurrency: number;
  onProgress: ProgressListener;
}

export type LayerResult = LayerDescription & ReturnType<typeof fitProbe>;

type Due = ReturnType<typeof drawsDue>[number];
type DrawPiece = { draw: number; tests: NullTest[] } | ({ layer: number } & Due);
type Piece = { probed: number } | { described: number } | DrawPiece;

/** About how many draws of the null one layer's other work costs. */
const LAYER_STEPS = 4;

function isNullTest(name: TestName): name is NullTest {
  return NULL_TESTS.includes(name as NullTest);
}

/** A draw of the null goes through all layers, and a layer's shuffles go together, since each has work to set up. */
function piecesFor(due: Due[], layers: number): DrawPiece[] {
  const ofNull = due.filter(({ tests }) => isNullTest(tests[0]));
  const draws = range(maximum([0, ...ofNull.map(({ to }) => to)])).map((draw) => ({
    draw,
    tests: ofNull.flatMap(({ tests, from, to }) => (draw >= from && draw < to ? (tests as NullTest[]) : [])),
  }));
  const shuffled = due.filter((own) => !ofNull.includes(own));
  const together = Array.from(positionsByKey(shuffled.map(({ from, to }) => `${from} ${to}`)).values(), (places) => ({
    ...shuffled[places[0]],
    tests: places.flatMap((place) => shuffled[place].tests),
  }));
  return [
    ...together.flatMap((own) => range(layers).map((layer) => ({ layer, ...own }))),
    ...draws.filter(({ tests }) => tests.length > 0),
  ];
}

export class AnalysisRounds {
  private models?: Promise<NullModel[]>;
  private readonly probes = new Map<number, ReturnType<typeof fitProbe>>();

  /** `drawn` has an entry for each layer, with any draws of an earlier analysis, and grows. */
  constructor(
    private readonly work: AnalysisWork,
    readonly drawn: Drawn[],
  ) {}

  /** Gives each layer's results, and its statistics with as many draws as settle every test. */
  async run(): Promise<{ results: LayerResult[]; statistics: Statistics[] }> {
    const { layers, facts, settings } = this.work;
    const isTestable = layers.length > 0 && facts.groups.length >= FEWEST_TESTED;
    const firstOf = (name: NullTest): Due => ({
      tests: [name],
      from: this.drawn[0][name]?.length ?? 0,
      to: Math.min(FEWEST_DRAWS, name === 'alphaLoop' ? settings.alphaDraws : settings.draws),
    });
    const positions = range(layers.length);
    const outputs = await this.compute('analyze', [
      ...positions.map((probed) => ({ probed })),
      ...positions.map((described) => ({ described })),
      ...piecesFor(isTestable ? NULL_TESTS.map(firstOf) : [], layers.length),
    ]);
    const results = positions.map(
      (layer) => ({ ...(outputs[layer] as object), ...(outputs[layers.length + layer] as object) }) as LayerResult,
    );
    const observed = results.map(
      ({ measures, statistics, probe }): Statistics => ({
        ...(isTestable && nullStatistics(measures)),
        ...testable({ ...statistics, probe }, (facts.design ?? facts.regression)?.units),
      }),
    );
    for (;;) {
      const statistics = observed.map((own, layer) => this.withDrawn(own, layer));
      const due = drawsDue(statistics, settings);
      if (due.length === 0) return { results, statistics };
      await this.compute('more draws', piecesFor(due, layers.length));
    }
  }

  /** A layer's description comes with its first shuffles, unless earlier ones go further. */
  private withDrawn(observed: Statistics, layer: number): Statistics {
    const drawn = this.drawn[layer];
    const entries = Object.entries(observed).flatMap(([name, own]) => {
      if (!own) return [];
      const test = name as TestName;
      if (own.drawn.length >= (drawn[test]?.length ?? 0)) drawn[test] = [...own.drawn];
      return [[name, { observed: own.observed, drawn: drawn[test] }]];
    });
    return Object.fromEntries(entries);
  }

  private async compute(name: string, pieces: Piece[]): Promise<unknown[]> {
    const { workspace, concurrency, onProgress } = this.work;
    const outputs = await resultsOf<Piece, unknown>(
      {
        name,
        settings: workspace.lineage,
        pieces,
        format: 'json',
        unit: 'steps',
        sizeOf: (piece) => ('described' in piece ? LAYER_STEPS : 1),
        concurrency,
        compute: (piece) => this.computeOne(piece),
      },
      workspace,
      onProgress,
    );
    const append = (layer: number, test: string, values: number | number[]): void => {
      this.drawn[layer][test as TestName] = (this.drawn[layer][test as TestName] ?? []).concat(values);
    };
    for (const [at, piece] of pieces.entries()) {
      const byLayer =
        'draw' in piece
          ? (outputs[at] as Drawn[]).entries()
          : 'layer' in piece
            ? [[piece.layer, outputs[at] as Drawn] as const]
            : [];
      for (const [layer, own] of byLayer) for (const [test, values] of Object.entries(own)) append(layer, test, values);
    }
    return outputs;
  }

  private async computeOne(piece: Piece): Promise<unknown> {
    const { layers, facts, recipe, settings, call } = this.work;
    const taskOf = (layer: number, permutations: number, skipped = 0) => ({
      ...facts,
      ...layers[layer],
      recipe,
      settings: { ...settings, permutations, skipped },
    });
    if ('draw' in piece) {
      this.models ??= Promise.all(layers.map(({ states }) => call('modelLayer', { states, recipe })));
      return call('drawNull', { ...piece, models: await this.models, recipe, seed: settings.seed });
    }
    if ('layer' in piece)
      return call('drawShuffles', { ...taskOf(piece.layer, piece.to, piece.from), tests: piece.tests });
    if ('probed' in piece)
      return this.announce(piece.probed, await call('fitProbe', taskOf(piece.probed, settings.permutations)));
    const first = Math.min(FEWEST_DRAWS, settings.permutations);
    return call('describeLayer', { ...taskOf(piece.described, first), previous: layers[piece.described - 1]?.states });
  }

  /** The probes are quick, and what most people look at first. */
  private announce(layer: number, fitted: ReturnType<typeof fitProbe>): typeof fitted {
    const { layers, facts, onProgress } = this.work;
    if (this.probes.set(layer, fitted).size < layers.length || !fitted.probe) return fitted;
    const scores = layers.map(
      ({ layer: name }, position) => `${name} ${fixed(this.probes.get(position)?.probe?.observed)}`,
    );
    note(
      onProgress,
      `The probe's ${facts.design ? 'accuracy' : 'R²'} by layer, before its test: ${scores.join(', ')}.`,
    );
    return fitted;
  }
}
