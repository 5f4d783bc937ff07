/** Gives each label one legend entry, colour and shape, which all figures and pages share. */
import { maximum, positionsByKey } from '../../core/arrays.js';
import { LABEL_COLOURS, PLOT_SIZE, SHAPES } from './style.js';
import { distinctNames, textWidth } from './text-width.js';

export interface LabelStyle {
  /** Several rare labels share a style. The empty label stands for texts without one. */
  labels: string[];
  name: string;
  texts: number;
  colour: string;
  shape: string;
}

/** A legend runs under the plot and the axis beside it. */
const LEGEND_MARGIN = 10;
const SYMBOL_WIDTH = 32;
/** This leaves room for a symbol and a count in a legend of one column. */
export const NAME_WIDTH = PLOT_SIZE.width - 70;

/** A legend of more entries than this could not be read, so rarer labels share one. */
export const MOST_STYLED = 48;

export const UNLABELLED = { colour: '#444444', shape: 'M-1.3,-.45h2.6v.9h-2.6z' };
const RARE = { colour: '#bdbdbd', shape: 'M-.45,-1.3h.9v2.6h-.9z' };

interface StyleChoices {
  /** These keep a style of their own before commoner labels do. */
  favoured?: readonly string[];
  /** A model's classes take their colours first, whether or not a text has them, so that all the model's pages agree. */
  classes?: readonly string[] | null;
  colours?: readonly string[];
  /** The name of the empty label. */
  lacking?: string;
}

/** The order in which labels and classes take their colours. */
export const { compare: byName } = new Intl.Collator('en', { numeric: true });

/** Past twelve, the colours come round again, each with another shape than before. */
export function markAt(
  place: number,
  colours: readonly string[] = LABEL_COLOURS,
): Pick<LabelStyle, 'colour' | 'shape'> {
  const { length } = SHAPES;
  return { colour: colours[place % length], shape: SHAPES[(place + Math.floor(place / length)) % length] };
}

export function labelStyles(
  labels: readonly string[],
  { favoured = [], classes, colours, lacking = 'no label' }: StyleChoices = {},
): LabelStyle[] {
  const rows = positionsByKey(labels);
  const countOf = (label: string): number => rows.get(label)?.length ?? 0;
  const ranked = [...rows.keys()]
    .filter(Boolean)
    .sort((a, b) => +favoured.includes(b) - +favoured.includes(a) || countOf(b) - countOf(a) || byName(a, b));
  // Sorting by name lets a label keep its colour from run to run.
  const [own, rare] = [ranked.slice(0, MOST_STYLED).sort(byName), ranked.slice(MOST_STYLED)];
  const order = [...new Set([...(classes ?? []).toSorted(byName), ...own])];
  const styles = [
    ...own.map((label) => ({ labels: [label], name: label, ...markAt(order.indexOf(label), colours) })),
    ...(rare.length > 0
      ? [{ labels: rare, name: rare.length > 1 ? `${rare.length} other labels` : rare[0], ...RARE }]
      : []),
    ...(rows.has('')
      ? [{ labels: [''], name: lacking, ...UNLABELLED, ...(own.length === 0 && { shape: 'circle' }) }]
      : []),
  ];
  const names = distinctNames(
    styles.map(({ name }) => name),
    NAME_WIDTH,
  );
  return styles.map((style, place) => ({
    ...style,
    name: names[place],
    texts: style.labels.reduce((total, label) => total + countOf(label), 0),
  }));
}

export function styleOf(styles: readonly LabelStyle[], label: string): LabelStyle | undefined {
  return styles.find(({ labels }) => labels.includes(label));
}

/** Lays a legend out in as many columns as fit under a plot. */
export function legendOf(entries: readonly string[], width = PLOT_SIZE.width) {
  const widest = SYMBOL_WIDTH + maximum(entries.map((entry) => textWidth(entry)));
  return { title: null, symbolLimit: 0, columns: Math.max(1, Math.floor((width + LEGEND_MARGIN) / widest)) };
}

/** `field` holds each row's entry, which is its style's name unless `entryOf` makes another. */
export function byLabel(
  styles: readonly LabelStyle[],
  field: string,
  entryOf = ({ name }: LabelStyle): string => name,
) {
  const domain = styles.map(entryOf);
  const channel = (part: 'colour' | 'shape') =>
    ({
      field,
      type: 'nominal',
      scale: { domain, range: styles.map((own) => own[part]) },
      legend: legendOf(domain),
    }) as const;
  return { color: channel('colour'), shape: channel('shape') };
}
