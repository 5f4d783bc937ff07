/** An explanation that is ready to be worked out, of a transformer or of a detector. */
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { Explanation, PlayerKind } from '../../core/explanation.js';
import { flagOf } from '../../core/words.js';
import type { LabelledText } from '../../data/texts.js';
import { sha256OfFiles } from '../../io/files.js';
import { folderRevision } from '../../model/checkpoint.js';
import type { Workspace } from '../../store/draft.js';
import { DETECTOR_FILES, explainByFeature, readDetector } from '../detector/saved.js';
import type { ParsedExplainOptions as Options } from '../explain-options.js';
import { hashOfTexts } from '../extract.js';
import type { RunFolder } from '../run/folder.js';
import type { ViewSettings } from '../run/record.js';
import { findTarget, planExplanation, viewSettings } from './plan.js';
import { playAll } from './play.js';
import { textsToExplain } from './source.js';

export interface ExplanationTask {
  input: string;
  textsRead: number;
  texts: LabelledText[];
  model: string;
  classes: string[];
  by: PlayerKind;
  layer?: string;
  /** For dimensions: the ids of the background texts. */
  background?: string[];
  settings(): Promise<ViewSettings>;
  /** With a workspace, it resumes. */
  play(workspace?: Workspace): Promise<{ device: string; explanations: Explanation[] }>;
}

export async function transformerTask(options: Options, run?: RunFolder): Promise<ExplanationTask> {
  const plan = await planExplanation(options, run);
  return {
    ...plan,
    textsRead: plan.all.length,
    model: plan.checkpoint.name,
    settings: () => viewSettings(plan),
    play: (workspace) => playAll(plan, workspace),
  };
}

export async function detectorTask(model: string, options: Options): Promise<ExplanationTask> {
  if ((options.by ?? 'feature') !== 'feature')
    throw new UserError(`${model} is a detector, which reads features. Use --by feature.`);
  const stray = (['maxTokens', 'evaluations', 'tolerance'] as const).find((option) => options[option] !== undefined);
  if (stray) throw new UserError(`${flagOf(stray)} does not apply to a detector. Leave it out.`);
  if (options.estimator !== 'auto')
    throw new UserError('--estimator does not apply to a detector, whose values are exact. Leave it out.');
  if (!['auto', 'cpu'].includes(options.device)) throw new UserError('A detector runs on the CPU. Leave out --device.');
  const detector = await readDetector(model);
  const { classes } = detector;
  const target = findTarget(classes, options.target);
  const { input, all, rows } = await textsToExplain(options);
  const texts = rows.map((row) => all[row]);
  return {
    input,
    textsRead: all.length,
    texts,
    model,
    classes,
    by: 'feature',
    settings: async () => ({
      modelRevision: folderRevision(await sha256OfFiles([join(model, DETECTOR_FILES.model)])),
      by: 'feature',
      inputHash: hashOfTexts(texts),
      target: target === undefined ? null : classes[target],
      seed: options.seed,
      estimator: 'auto',
      layer: null,
      maxTokens: null,
      background: null,
      evaluations: null,
      tolerance: null,
    }),
    async play(workspace) {
      const { measureTexts } = await import('../detector/measurer.js');
      const measured = await measureTexts(texts, detector.recipe, options, workspace);
      const explanations = texts.map(({ id, text, label }, row) => ({
        id,
        text,
        label,
        ...explainByFeature(detector, measured[row], target),
      }));
      return { device: 'cpu', explanations };
    },
  };
}
