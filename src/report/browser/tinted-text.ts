/** Tints the players of a text by their Shapley values. */
import { maximum } from '../../core/arrays.js';
import { signed } from '../../core/words.js';
import { type TintedSpan, tint } from '../kit/style.js';
import { element } from './dom.js';

export function tintedText(excerpt: string, spans: TintedSpan[]): (Node | string)[] {
  const largest = maximum(spans.map(([, , shap]) => Math.abs(shap))) || 1;
  const parts = spans.flatMap(([start, end, shap], position) => {
    const player = element('span', { className: 'player', title: signed(shap) }, excerpt.slice(start, end));
    player.style.background = tint(shap / largest);
    return [excerpt.slice(spans[position - 1]?.[1] ?? 0, start), player];
  });
  return [...parts, excerpt.slice(spans.at(-1)?.[1] ?? 0)];
}
