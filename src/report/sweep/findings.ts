/** The report's opening sentences: the analysis's verdicts, and what the reader must know to weigh them. */

import { median } from '../../core/arrays.js';
import { HEAD } from '../../core/layers.js';
import { counted, percent } from '../../core/words.js';
import type { Conditions } from '../../intervene/results.js';
import { verdicts } from '../kit/findings/sentences.js';
import { taskSentences } from '../kit/task-words.js';
import type { Study } from './study.js';
import { ringVerdicts } from './use/ring-verdicts.js';
import { useVerdicts } from './use/verdicts.js';

function distortionFinding({ layers, reduction, extraction }: Study): string[] {
  const measured = layers.flatMap(({ distortion }) => distortion ?? []);
  if (reduction.dims === extraction.width || measured.length === 0) return [];
  const error = median(measured.map(({ rescaledError }) => rescaledError));
  const kept = median(measured.map(({ neighboursKept }) => neighboursKept));
  return [
    `Reducing ${extraction.width} dimensions to ${reduction.dims} by ${reduction.method} changes a typical distance by ${percent(error)} after rescaling, and keeps ${percent(kept)} of the ten nearest neighbours (medians over layers).`,
  ];
}

export function trainingFinding({ texts, excluded }: Study['extraction']['trained']): string[] {
  if (texts === 0) return [];
  const learnt = `${counted(texts, 'text')} that the model learnt from, or of the same groups`;
  return [
    excluded
      ? `The model was not trained on these texts. The run leaves out ${learnt}.`
      : `The input has ${learnt}. They were not left out, and may flatter the model.`,
  ];
}

export function textFindings({ truncated, texts, maxTokens, trained }: Study['extraction']): string[] {
  const truncation = `Truncated to ${maxTokens} tokens: ${truncated} of ${counted(texts, 'text')}. The model never saw the rest of them.`;
  return [...trainingFinding(trained), ...(truncated > 0 ? [truncation] : [])];
}

/** The first layers know little but a span's own tokens. */
function spanFinding({ extraction, texts, analysis, layers }: Study): string[] {
  const { size } = new Set(texts.map(({ span }) => span));
  if (extraction.pooling !== 'span' || size < 2) return [];
  const parts = analysis.classes.length > 0 && !analysis.units?.columns.length ? ' and part the classes' : '';
  return [
    `The spans are ${size} different strings. That alone can make clusters${parts}, most of all in the first layers.${layers.some(({ name }) => name === HEAD) ? ` The head is of the ${extraction.task ? 'answer’s place' : 'whole text'}, and not of the span.` : ''}`,
  ];
}

export function findings(study: Study): string[] {
  const after = ({ task }: Conditions, sentences: string[]): string => [...taskSentences(task), ...sentences].join(' ');
  return [
    ...Object.values(study.ringUses).map((results) => after(results, ringVerdicts(results))),
    ...Object.values(study.interventions).map((results) => after(results, useVerdicts(results, study.analysis))),
    ...verdicts(study.analysis),
    ...spanFinding(study),
    ...distortionFinding(study),
    ...textFindings(study.extraction),
  ];
}
