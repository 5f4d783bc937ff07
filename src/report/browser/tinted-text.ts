/** Tints the players of a text by their Shapley values, and marks the span that was pooled. */
import { maximum } from '../../core/arrays.js';
import { type Sides, type TintedSpan, tint, UNKNOWN, UNSEEN, valueWords } from '../kit/sides.js';
import { element } from './dom.js';

function tinted(parts: (Node | string)[], background: string, className: string, title = ''): HTMLElement {
  const span = element('span', { className, title }, ...parts);
  span.style.background = background;
  return span;
}

export function tintedText(excerpt: string, given: TintedSpan[], sides: Sides, [from, to] = [0, 0]): (Node | string)[] {
  const stretch = (start: number, end = excerpt.length): (Node | string)[] => {
    const [first, last] = [Math.max(start, from), Math.min(end, to)];
    if (first >= last) return [excerpt.slice(start, end)];
    return [excerpt.slice(start, first), element('mark', {}, excerpt.slice(first, last)), excerpt.slice(last, end)];
  };
  const spans = given.toSorted(([a], [b]) => a - b);
  const largest = maximum(spans.map(([, , shap]) => Math.abs(shap ?? 0))) || 1;
  const parts = spans.flatMap(([start, end, shap, error, unknown], position) => [
    ...stretch(spans[position - 1]?.[1] ?? 0, start),
    shap === null
      ? element('span', { className: 'unseen', title: UNSEEN }, ...stretch(start, end))
      : tinted(
          stretch(start, end),
          tint(sides, shap / largest),
          unknown ? 'player unknown' : 'player',
          valueWords(shap, error, unknown),
        ),
  ]);
  return [...parts, ...stretch(spans.at(-1)?.[1] ?? 0)];
}

export function tintKey(sides: Sides, spans: TintedSpan[]): HTMLElement {
  const [towards, against] = [sides.towards, sides.against].map(({ meaning }, side) =>
    tinted([meaning], tint(sides, side === 0 ? 1 : -1), 'key'),
  );
  const unseen = spans.some(([, , shap]) => shap === null)
    ? [' ', element('span', { className: 'unseen' }, UNSEEN)]
    : [];
  const unknown = spans.some((span) => span[4]) ? [' ', element('span', { className: 'unknown' }, UNKNOWN)] : [];
  return element('p', { className: 'quiet' }, 'Shapley values: ', towards, ' ', against, ...unseen, ...unknown);
}
