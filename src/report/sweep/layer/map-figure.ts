/** A layer's texts in two dimensions. The browser calls this too, whenever the reader changes the view. */
import { scheme } from 'vega';
import type { LayerMaps, LayoutName } from '../../../analysis/maps.js';
import { percent } from '../../../core/words.js';
import { type Chart, chart, numericAxis } from '../../kit/chart.js';
import { byLabel, type LabelStyle, legendOf, MOST_STYLED, NAME_WIDTH, styleOf, UNLABELLED } from '../../kit/legend.js';
import { PLOT_SIZE } from '../../kit/style.js';
import { cutToWidth, distinctNames } from '../../kit/text-width.js';

export const LAYOUT_NAMES: Record<LayoutName, string> = { pca: 'Principal components', umap: 'UMAP', tsne: 't-SNE' };

/** A value for each text. Classes have styles, a cycle has its values in order, and numbers and angles have a scale. */
export interface Colouring {
  name: string;
  kind: 'classes' | 'cycle' | 'numbers' | 'angle';
  values: (string | number | null)[];
  styles?: LabelStyle[];
  order?: string[];
  title?: string;
  /** Its heading in the figure's table, if that is not its name. */
  heading?: string;
  /** The map's key says this in place of the colouring's name. */
  note?: string;
}

export interface MappedText {
  id: string;
  /** Texts are drawn in this random order, so that no label lies on top of the others. */
  depth: number;
}

export interface MapView {
  layout: LayoutName;
  colouring: Colouring;
  /** Texts to ring, whether to join them up, and what the key calls them. */
  ringed?: { texts: number[]; isCycle: boolean; name: string };
  pinned?: number;
}

/** A box, with four ticks that point at the one text in its middle. */
const SIGHTS = 'M-1,-1H1V1H-1ZM-1,0H-.45M1,0H.45M0,-1V-.45M0,1V.45';
const LONGEST_KEY = PLOT_SIZE.width - 10;
/** Points shrink on a map with more texts than this. */
const ROOMY_TEXTS = 500;

/** A cycle's values go once round the colour wheel, as angles do. */
export function cycleColour(place: number, count: number): string {
  return (scheme('sinebow') as (share: number) => string)(place / count);
}

/** Gives each text's `_colour`, and the encoding that reads it. */
export function colouredBy({ name, kind, values, styles = [], order = [], title = name }: Colouring): {
  colours: Colouring['values'];
  encoding: object;
} {
  const field = '_colour';
  if (kind === 'classes') {
    const entryOf = ({ name: own, texts }: LabelStyle): string => `${own} (${texts})`;
    const colours = values.map((label) => entryOf(styleOf(styles, String(label)) as LabelStyle));
    return { colours, encoding: byLabel(styles, field, entryOf) };
  }
  if (kind === 'cycle') {
    const names = distinctNames([...order, ...(values.includes(null) ? ['no value'] : [])], NAME_WIDTH);
    const range = names.map((_, place) =>
      place < order.length ? cycleColour(place, order.length) : UNLABELLED.colour,
    );
    const keyed = names.filter(
      (_, place) => place % Math.ceil(order.length / MOST_STYLED) === 0 || place === order.length,
    );
    const color = {
      field,
      type: 'nominal',
      scale: { domain: names, range },
      legend: { ...legendOf(keyed), values: keyed },
    };
    return { colours: values.map((value) => names.at(order.indexOf(value as string)) as string), encoding: { color } };
  }
  // Years and other whole numbers take neither separators nor halves.
  const steps = values.every((value) => Number.isInteger(value ?? 0)) && { tickMinStep: 1 };
  const legend = { title: cutToWidth(title, 130), titleOrient: 'left', gradientLength: 140, format: '~f', ...steps };
  const scale = kind === 'angle' ? { scheme: 'sinebow', domain: [0, 2 * Math.PI] } : { scheme: 'viridis' };
  return { colours: values, encoding: { color: { field, type: 'quantitative', scale, legend } } };
}

/** The figure's table has the values of `always`, whichever colouring is shown. */
export function mapChart(
  layer: string,
  maps: LayerMaps,
  texts: readonly MappedText[],
  always: readonly Colouring[],
  { layout, colouring, ringed, pinned }: MapView,
): Chart {
  const positions = maps.positions[layout] ?? maps.positions.pca;
  const placeOf = (text: number): { x: number; y: number } => ({ x: positions[2 * text], y: positions[2 * text + 1] });
  const { colours, encoding } = colouredBy(colouring);
  const tabled = [...new Set([...always, colouring])];
  const values = texts.map(({ id, depth }, text) => ({
    id,
    ...Object.fromEntries(tabled.map(({ name, heading = name, values: own }) => [heading, own[text]])),
    ...placeOf(text),
    ...{ _text: text, _depth: depth, _colour: colours[text] },
  }));
  const path = (ringed?.isCycle ? [...ringed.texts, ringed.texts[0]] : []).map((text, step) => ({
    step,
    ...placeOf(text),
  }));
  const axisTitle = (position: number): string =>
    layout === 'pca'
      ? `Component ${position + 1} (${percent(maps.varianceShares[position])} of variance)`
      : `${LAYOUT_NAMES[layout]} ${position + 1}`;
  const subtitle = [
    `${LAYOUT_NAMES[layout]} of the full states`,
    ...(colouring.styles && !always.includes(colouring) ? [colouring.note ?? `Colour: ${colouring.name}`] : []),
    ...(ringed ? [`${ringed.isCycle ? 'Ringed and joined' : 'Ringed'}: ${ringed.name}`] : []),
    ...(pinned === undefined ? [] : [`Boxed: text ${texts[pinned].id}`]),
  ].map((line) => cutToWidth(line, LONGEST_KEY));
  // Room is kept for a key, so that a click does not move the map under the mouse.
  if (subtitle.length === 1) subtitle.push('\u00a0');
  const shown = always.includes(colouring)
    ? colouring.name
    : colouring.kind === 'cycle'
      ? 'cycle'
      : (/^(angle\d?|cluster)$/.exec(colouring.heading ?? '')?.[0] ?? 'colour');
  const name = ['layer', layer, layout === 'pca' ? 'map' : layout, ...(shown === 'label' ? [] : [shown])].join('-');
  const size = 26 * Math.min(1, Math.sqrt(ROOMY_TEXTS / texts.length));
  const outline = { type: 'point', color: '#000000', opacity: 1 } as const;
  return chart(name, `Layer ${layer}: the texts by ${LAYOUT_NAMES[layout]}, coloured by ${colouring.name}`, {
    ...PLOT_SIZE,
    title: { text: `Layer ${layer}: map`, subtitle },
    data: { values },
    encoding: {
      x: numericAxis('x', axisTitle(0), { zero: false }),
      y: numericAxis('y', axisTitle(1), { zero: false }),
    },
    layer: [
      {
        data: { values: path },
        mark: { type: 'line', color: '#000000', strokeWidth: 1 },
        encoding: { order: { field: 'step', type: 'quantitative' } },
      },
      { data: { values: (ringed?.texts ?? []).map(placeOf) }, mark: { ...outline, size: 90, strokeWidth: 1.3 } },
      {
        data: { values: pinned === undefined ? [] : [placeOf(pinned)] },
        mark: { ...outline, shape: SIGHTS, size: 260, strokeWidth: 2 },
      },
      {
        // The page's style finds the points by this name.
        name: 'texts',
        mark: { type: 'point', filled: true, size, opacity: 0.75 },
        encoding: { ...encoding, order: { field: '_depth', type: 'quantitative' } },
      },
    ],
  });
}
