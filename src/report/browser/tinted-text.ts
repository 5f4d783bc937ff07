/** Tints the players of a text by their Shapley values, and marks the span that was pooled. */
import { maximum } from '../../core/arrays.js';
import { signed } from '../../core/words.js';
import { type TintedSpan, tint } from '../kit/style.js';
import { element } from './dom.js';

export function tintedText(excerpt: string, spans: TintedSpan[], [from, to] = [0, 0]): (Node | string)[] {
  const stretch = (start: number, end = excerpt.length): (Node | string)[] => {
    const [first, last] = [Math.max(start, from), Math.min(end, to)];
    if (first >= last) return [excerpt.slice(start, end)];
    return [excerpt.slice(start, first), element('mark', {}, excerpt.slice(first, last)), excerpt.slice(last, end)];
  };
  const largest = maximum(spans.map(([, , shap]) => Math.abs(shap))) || 1;
  const parts = spans.flatMap(([start, end, shap], position) => {
    const player = element('span', { className: 'player', title: signed(shap) }, ...stretch(start, end));
    player.style.background = tint(shap / largest);
    return [...stretch(spans[position - 1]?.[1] ?? 0, start), player];
  });
  return [...parts, ...stretch(spans.at(-1)?.[1] ?? 0)];
}
