/** A layer's texts in two dimensions. The browser calls this too, whenever the reader changes the view. */
import type { LayerMaps, LayoutName } from '../../analysis/maps.js';
import { percent, shortened } from '../../core/words.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { COLOURS, NEUTRAL, PLOT_SIZE, SHAPES } from '../kit/style.js';

export const LAYOUT_NAMES: Record<LayoutName, string> = { pca: 'Principal components', umap: 'UMAP', tsne: 't-SNE' };

/** A value for each text. Classes and a cycle have entries in the legend, and numbers and angles a scale. */
export interface Colouring {
  name: string;
  kind: 'classes' | 'cycle' | 'numbers' | 'angle';
  values: (string | number | null)[];
  entries?: string[];
  colours?: string[];
  title?: string;
}

export interface MappedText {
  id: string;
  /** Texts are drawn in this random order, so that no label lies on top of the others. */
  depth: number;
}

export interface MapView {
  layout: LayoutName;
  colouring: Colouring;
  /** Texts to ring, and whether to join them up. */
  chosen?: { texts: number[]; isCycle: boolean };
}

export function colourEncoding({ name, kind, entries = [], colours, title = name }: Colouring, field: string): object {
  if (kind === 'numbers' || kind === 'angle') {
    const legend = { title: shortened(title, 24), titleOrient: 'left', gradientLength: 140, format: '~g' };
    const scale = kind === 'angle' ? { scheme: 'sinebow', domain: [0, 2 * Math.PI] } : { scheme: 'viridis' };
    return { color: { field, type: 'quantitative', scale, legend } };
  }
  const channel = (scale: object, columns = 2): object => ({
    field,
    type: 'nominal',
    scale: { domain: entries, ...scale },
    legend: { title: null, columns },
  });
  if (kind === 'cycle') return { color: channel({ scheme: 'sinebow' }, entries.length > 12 ? 6 : 3) };
  return {
    color: channel({ range: colours ?? (entries.length > 1 ? COLOURS : [NEUTRAL]) }),
    shape: channel({ range: SHAPES }),
  };
}

/** The figure's table has the values of `always`, whichever colouring is shown. */
export function mapChart(
  layer: string,
  maps: LayerMaps,
  texts: readonly MappedText[],
  always: readonly Colouring[],
  view: MapView,
): Chart {
  const { layout, colouring, chosen } = view;
  const positions = maps.positions[layout] ?? maps.positions.pca;
  const placeOf = (text: number): { x: number; y: number } => ({ x: positions[2 * text], y: positions[2 * text + 1] });
  const values = new Array<object>(texts.length);
  const field = always.includes(colouring) ? colouring.name : colouring.kind === 'angle' ? 'angle' : 'colour';
  for (const [text, { id, depth }] of texts.entries()) {
    const cells = always.map(({ name, values: own }) => [name, own[text]]);
    values[depth] = { text, id, ...Object.fromEntries(cells), [field]: colouring.values[text], ...placeOf(text) };
  }
  const ringed = chosen?.texts ?? [];
  const path = (chosen?.isCycle ? [...ringed, ringed[0]] : []).map((text, step) => ({ step, ...placeOf(text) }));
  const axisTitle = (position: number): string =>
    layout === 'pca'
      ? `Component ${position + 1} (${percent(maps.varianceShares[position])} of variance)`
      : `${LAYOUT_NAMES[layout]} ${position + 1}`;
  const name = ['layer', layer, layout === 'pca' ? 'map' : layout, ...(field === 'label' ? [] : [field])].join('-');
  return chart(name, `Layer ${layer}: the texts by ${LAYOUT_NAMES[layout]}, coloured by ${colouring.name}`, {
    ...PLOT_SIZE,
    title: { text: `Layer ${layer}: map`, subtitle: `${LAYOUT_NAMES[layout]} of the full states` },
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
      {
        data: { values: ringed.map(placeOf) },
        mark: { type: 'point', color: '#000000', size: 90, strokeWidth: 1.3, opacity: 1 },
      },
      { mark: { type: 'point', filled: true, size: 26, opacity: 0.75 }, encoding: colourEncoding(colouring, field) },
    ],
  });
}
