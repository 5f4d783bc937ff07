/** A layer's texts in two dimensions. The browser calls this too, whenever the reader changes the view. */
import type { LayerMaps, LayoutName } from '../../analysis/maps.js';
import { percent } from '../../core/words.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { COLOURS, NEUTRAL, PLOT_SIZE, SHAPES } from '../kit/style.js';

export const LAYOUT_NAMES: Record<LayoutName, string> = { pca: 'Principal components', umap: 'UMAP', tsne: 't-SNE' };
export const COLOURINGS = ['label', 'length', 'truncation'] as const;

export interface MappedText {
  id: string;
  /** This is its label's entry in the legend. */
  entry: string;
  length: number;
  truncated: boolean;
  /** Texts are drawn in this random order, so that no label lies on top of the others. */
  depth: number;
}

export interface MapView {
  layout: LayoutName;
  colouring: (typeof COLOURINGS)[number];
  /** Texts to ring, and whether to join them up. */
  chosen?: { texts: number[]; isCycle: boolean };
}

export interface MapLegend {
  entries: string[];
  lengthUnit: string;
}

const TRUNCATION = ['whole', 'truncated'];

function colourEncoding({ colouring }: MapView, { entries, lengthUnit }: MapLegend): object {
  if (colouring === 'length') {
    const legend = { title: `Length in ${lengthUnit}`, titleOrient: 'left', gradientLength: 140 };
    return { color: { field: 'length', type: 'quantitative', scale: { scheme: 'viridis' }, legend } };
  }
  const [field, domain, colours] =
    colouring === 'label'
      ? ['label', entries, entries.length > 1 ? COLOURS : [NEUTRAL]]
      : ['truncation', TRUNCATION, ['#0072B2', '#E69F00']];
  const channel = (range: string[]): object => ({
    field,
    type: 'nominal',
    scale: { domain, range },
    legend: { title: null, columns: 2 },
  });
  return { color: channel(colours), shape: channel(SHAPES) };
}

export function mapChart(
  layer: string,
  maps: LayerMaps,
  texts: readonly MappedText[],
  legend: MapLegend,
  view: MapView,
): Chart {
  const { layout, colouring, chosen } = view;
  const positions = maps.positions[layout] ?? maps.positions.pca;
  const placeOf = (text: number): { x: number; y: number } => ({ x: positions[2 * text], y: positions[2 * text + 1] });
  const values = new Array<object>(texts.length);
  for (const [text, { id, entry, length, truncated, depth }] of texts.entries())
    values[depth] = { text, id, label: entry, length, truncation: TRUNCATION[Number(truncated)], ...placeOf(text) };
  const ringed = chosen?.texts ?? [];
  const path = (chosen?.isCycle ? [...ringed, ringed[0]] : []).map((text, step) => ({ step, ...placeOf(text) }));
  const axisTitle = (position: number): string =>
    layout === 'pca'
      ? `Component ${position + 1} (${percent(maps.varianceShares[position])} of variance)`
      : `${LAYOUT_NAMES[layout]} ${position + 1}`;
  const name = ['layer', layer, layout === 'pca' ? 'map' : layout, ...(colouring === 'label' ? [] : [colouring])].join(
    '-',
  );
  return chart(name, `Layer ${layer}: the texts by ${LAYOUT_NAMES[layout]}, coloured by ${colouring}`, {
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
      { mark: { type: 'point', filled: true, size: 26, opacity: 0.75 }, encoding: colourEncoding(view, legend) },
    ],
  });
}
