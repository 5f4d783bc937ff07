import { positionsByKey } from '../core/arrays.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted } from '../core/words.js';
import type { Sampled } from '../data/sample.js';

export function noteSample(texts: readonly Sampled[], textsRead: number, listener: ProgressListener): void {
  const labels = [...positionsByKey(texts.map(({ label }) => label))];
  const counts = labels.map(([label, rows]) => `${rows.length} ${quoted(label)}`);
  const balance = labels.length > 1 && labels.length <= 8 ? ` (${counts.join(', ')})` : '';
  note(listener, `Sampled ${texts.length} of ${counted(textsRead, 'text')}${balance}. Change that with --sample.`);
}
