/** Reads a run's results back, without locking or changing it. */

import type { Analysis } from '../../analysis/results.js';
import type { SummaryRow } from '../../analysis/summary.js';
import { UserError } from '../../core/errors.js';
import type { Matrix } from '../../core/matrix.js';
import { quoted } from '../../core/words.js';
import type { LabelledText } from '../../data/texts.js';
import type { Interventions, RingUse } from '../../intervene/results.js';
import { migratedAnalysis } from '../../store/run/analysis-file.js';
import { readCycles, readLayerDiagrams, readRows, readSimplices } from '../../store/run/diagrams-file.js';
import { readExplanations, type SavedExplanations } from '../../store/run/explanations-file.js';
import { RunFolder } from '../../store/run/folder.js';
import { readInterventions } from '../../store/run/interventions.js';
import { readOtherColumns, readReduced, readSavedTexts, readStates } from '../../store/run/states-file.js';
import { readSummary } from '../../store/run/summary-file.js';
import type { Complex, Cycle, LayerDiagrams, Simplices } from '../../topology/diagram.js';

export interface Run {
  layers: string[];
  texts(): Promise<LabelledText[]>;
  /** The input's other columns, each with a cell for each text. */
  columns(): Promise<Record<string, readonly string[]>>;
  /** [texts, width] */
  states(layer: string): Promise<Matrix>;
  /** [texts, dims] */
  reduced(layer: string): Promise<Matrix>;
  /** The positions of the texts that the diagrams are of. */
  rows(): Promise<number[]>;
  diagrams(layer: string): Promise<LayerDiagrams>;
  /** The cycles of the longest H1 bars. Their rows, like those of simplices, are positions among `texts()`. */
  cycles(layer: string, complex: Complex): Promise<Cycle[]>;
  /** Each dimension's birth and death simplices, if homology was run with `simplices`. */
  simplices(layer: string, complex: Complex): Promise<Simplices[]>;
  summary(): Promise<SummaryRow[]>;
  analysis(): Promise<Analysis>;
  /** The explanations by text id, and then by view: `word`, `sentence`, `dimension-12` and so on. */
  explanations(): Promise<SavedExplanations>;
  /** The results of `intervene`, a set for each column and kind of direction. */
  interventions(): Promise<Interventions[]>;
  /** The results of `intervene` along a ring. */
  ringUses(): Promise<RingUse[]>;
}

export async function openRun(path: string): Promise<Run> {
  const run = await RunFolder.read(path);
  const { layers } = run.finished('extract').facts;
  const known = (asked: string): string => {
    const layer = String(asked).padStart(2, '0');
    if (layers.includes(layer)) return layer;
    throw new UserError(`${path} has no layer ${quoted(String(asked))}. Choose one of ${layers.join(', ')}.`);
  };
  return {
    layers,
    texts: () => readSavedTexts(run.file('states')),
    columns: async () => Object.fromEntries(await readOtherColumns(run.file('states'))),
    states: async (layer) => readStates(run.file('states'), known(layer)),
    async reduced(layer) {
      run.finished('reduce');
      return readReduced(run.file('reduced'), known(layer));
    },
    async rows() {
      run.finished('homology');
      return readRows(run.file('diagrams'));
    },
    diagrams: async (layer) =>
      readLayerDiagrams(run.file('diagrams'), known(layer), run.finished('homology').settings.maxDim),
    async cycles(layer, complex) {
      run.finished('homology');
      return readCycles(run.file('diagrams'), known(layer), complex);
    },
    async simplices(layer, complex) {
      const { simplices, maxDim } = run.finished('homology').settings;
      if (!simplices) throw new UserError(`${path} has no simplices. Run homology again with --simplices --force.`);
      return readSimplices(run.file('diagrams'), known(layer), complex, maxDim);
    },
    analysis: async () => migratedAnalysis(run),
    explanations: () => readExplanations(run.file('explanations')),
    interventions: async () => Object.values((await readInterventions(run)).interventions),
    ringUses: async () => Object.values((await readInterventions(run)).ringUses),
    async summary() {
      run.finished('homology');
      return readSummary(path);
    },
  };
}
