/** The panel of the sweep's page in which texts are read, and the search that fills it. */
import { isolated } from '../../core/words.js';
import { styleOf } from '../kit/legend.js';
import { type Sides, sidesOf } from '../kit/sides.js';
import type { ExplorerData, PageLayer } from '../sweep/page-data.js';
import { element } from './dom.js';
import { data as pageData } from './figures.js';
import { tintedText, tintKey } from './tinted-text.js';

const data = pageData as ExplorerData;

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

let searchable: string[] | undefined;

/** Gives the positions of the texts whose id, label or excerpt holds the words, whatever their case. The legend's "no label" counts only in full. */
export function textsMatching(words: string): number[] {
  searchable ??= data.texts.map(({ id, label, excerpt }) => [id, label, excerpt].map(folded).join('\n'));
  const wanted = folded(words).trim();
  const isMatch = (text: string, position: number): boolean =>
    text.includes(wanted) || (wanted === 'no label' && !data.texts[position].label);
  return searchable.flatMap((text, position) => (isMatch(text, position) ? [position] : []));
}

/** A class keeps the colour that it has on the map, which for a cycle's value is not its usual one. */
function sidesOnMap(target: string): Sides {
  const { towards, against } = sidesOf(data.classes, target);
  const style = styleOf(data.colourings[0].styles ?? [], target);
  return { towards: style?.labels.length === 1 ? { ...towards, colour: style.colour } : towards, against };
}

export function textCard(position: number, { shape }: PageLayer, isPinned: boolean, onPin: () => void): HTMLElement {
  const { id, label, length, truncated, excerpt, span, isCut, attribution } = data.texts[position];
  const facts = [
    isolated(label),
    ...Object.entries(shape?.found ?? {}).map(([key, { kind, values }]) =>
      kind === 'angle'
        ? `${key} ${Number(values[position]).toFixed(2)}`
        : values[position] && `${key} ${values[position]}`,
    ),
    length > 0 && `${length} ${data.lengthUnit}`,
    truncated && 'truncated',
  ];
  const { target = '', spans = [] } = attribution ?? {};
  const sides = sidesOnMap(target);
  return element(
    'article',
    { className: isPinned ? 'pinned' : '' },
    element('button', { type: 'button', onclick: onPin }, isPinned ? 'Unpin' : 'Pin'),
    element('h4', {}, `${isolated(id)} `, element('span', { className: 'quiet' }, facts.filter(Boolean).join(' · '))),
    ...(attribution ? [tintKey(sides, spans)] : []),
    element(
      'p',
      { dir: 'auto', ...(isPinned && { tabIndex: 0 }) },
      ...tintedText(excerpt, spans, sides, span),
      isCut ? '…' : '',
    ),
  );
}
