/** A glass-box detector as a predictor. Its Shapley values are read off its tables. */

import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { refuseIdle } from '../core/options.js';
import { wholeText } from '../data/pairs.js';
import type { LabelledText } from '../data/texts.js';
import { CAUTION } from '../detect/caution.js';
import { detectorLogits, explainByFeature } from '../detect/detector.js';
import type { Features } from '../detect/features.js';
import { measureTexts, openMeasurer } from '../detect/measurer.js';
import { doubtOf } from '../explain/verdict.js';
import { sha256OfFiles } from '../io/files.js';
import type { PieceStore } from '../jobs/pieces.js';
import { folderRevision } from '../model/files/locate.js';
import { DETECTOR_FILES, readDetector } from '../store/detector-folder.js';
import type { Predictor, PredictorOptions } from './predictor.js';
import { testAccuracyOf } from './test-accuracy.js';

export async function detectorPredictor(name: string, options: PredictorOptions): Promise<Predictor> {
  refuseIdle(options, ['maxTokens'], 'does not apply to a detector, which reads whole texts. Leave it out');
  const detector = await readDetector(name);
  const measure = (texts: LabelledText[], store?: PieceStore): Promise<Features[]> => {
    // A server may give its other models a device, so only this work refuses one.
    if (options.device !== 'auto' && options.device !== 'cpu')
      throw new UserError('A detector runs on the CPU. Leave out --device.');
    return measureTexts(texts, detector.recipe, options, store);
  };
  return {
    name,
    classes: detector.classes,
    maxTokens: null,
    learner: { seenTexts: new Set(detector.seenTexts) },
    caution: CAUTION,
    doubt: doubtOf(testAccuracyOf(detector.testScores)),
    revision: async () => folderRevision(await sha256OfFiles([join(name, DETECTOR_FILES.model)])),
    async predict(texts, store) {
      const logits = detectorLogits(detector, await measure(texts, store));
      return { device: 'cpu', logits, truncated: texts.map(() => false) };
    },
    planExplanations(texts, request) {
      if ((request.by ?? 'feature') !== 'feature')
        throw new UserError(`${name} is a detector, which reads features. Use --by feature.`);
      const estimator = request.estimator === 'auto' ? undefined : request.estimator;
      const solving = { ...request, estimator, interactions: request.interactions || undefined };
      refuseIdle(
        solving,
        ['evaluations', 'tolerance', 'estimator', 'interactions'],
        'does not apply to a detector. Leave it out',
      );
      return {
        by: 'feature',
        async explain(workspace) {
          const measured = await measure(texts, workspace);
          const explanations = texts.map(({ id, label, ...text }, row) => ({
            ...{ id, text: wholeText(text), label },
            ...explainByFeature(detector, measured[row], request.target),
          }));
          return { device: 'cpu', explanations };
        },
      };
    },
    async load() {
      const measurer = await openMeasurer(detector.recipe, options);
      return {
        measurer,
        testAccuracy: testAccuracyOf(detector.testScores),
        async answer(_, measureWith) {
          const measured = await measureWith(measurer);
          const logits = detectorLogits(detector, [measured]).data;
          return { logits, truncated: false, by: 'feature', attribution: explainByFeature(detector, measured) };
        },
      };
    },
  };
}
