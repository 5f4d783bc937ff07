/** One text as the reader sees it, tinted by its Shapley values if the run has them. */
import { maximum } from '../../core/arrays.js';
import { signed } from '../../core/words.js';
import { tint } from '../kit/style.js';
import type { PageText } from '../sweep/page-data.js';
import { element } from './dom.js';

export function tintedText(excerpt: string, spans: [start: number, end: number, shap: number][]): (Node | string)[] {
  const largest = maximum(spans.map(([, , shap]) => Math.abs(shap))) || 1;
  const parts = spans.flatMap(([start, end, shap], position) => {
    const player = element('span', { className: 'player', title: signed(shap) }, excerpt.slice(start, end));
    player.style.background = tint(shap / largest);
    return [excerpt.slice(spans[position - 1]?.[1] ?? 0, start), player];
  });
  return [...parts, excerpt.slice(spans.at(-1)?.[1] ?? 0)];
}

export function textCard(text: PageText, lengthUnit: string): HTMLElement {
  const { id, label, length, truncated, isCut, attribution } = text;
  const facts = [label, length > 0 && `${length} ${lengthUnit}`, truncated && 'truncated'].filter(Boolean).join(' · ');
  const key = attribution
    ? [element('p', { className: 'quiet' }, `SHAP: orange is for “${attribution.target}”, and blue against.`)]
    : [];
  return element(
    'article',
    {},
    element('h4', {}, `${id} `, element('span', { className: 'quiet' }, facts)),
    ...key,
    element('p', { dir: 'auto' }, ...tintedText(text.excerpt, attribution?.spans ?? []), isCut ? '…' : ''),
  );
}
