/** Draws each measure as a heat map of step against layer. */
import { OVER_SCALE } from '../../../analysis/measures/layer-measures.js';
import type { TestName } from '../../../analysis/test-names.js';
import type { CellMeasure, TrajectoryStep } from '../../../analysis/trajectory/results.js';
import { type Chart, chart, layerAxis } from '../../kit/chart.js';

interface HeatMap {
  name: string;
  title: string;
  unit: string;
  measure: CellMeasure;
  test?: TestName;
}

const HEAT_MAPS: HeatMap[] = [
  { name: 'probe', title: 'Linear probe', unit: 'Accuracy', measure: 'probeAccuracy', test: 'probe' },
  { name: 'regression', title: 'Linear probe of the numbers', unit: 'R²', measure: 'probeR2', test: 'probe' },
  {
    name: 'between-classes',
    title: 'Variance between classes',
    unit: 'Share',
    measure: 'betweenClassShare',
    test: 'betweenClasses',
  },
  { name: 'clusters', title: 'Gap between clusters', unit: OVER_SCALE, measure: 'clusterGap', test: 'clusters' },
  { name: 'h0-total', title: 'Total H0 persistence', unit: OVER_SCALE, measure: 'totalH0' },
  { name: 'rips-loop', title: 'Longest Rips loop', unit: OVER_SCALE, measure: 'ripsLongest', test: 'ripsLoop' },
  { name: 'alpha-loop', title: 'Longest Alpha loop', unit: OVER_SCALE, measure: 'alphaLongest', test: 'alphaLoop' },
  { name: 'cka', title: 'Likeness to the start', unit: 'Linear CKA', measure: 'ckaWithStart' },
];

const CELL_HEIGHT = 14;

export function heatMaps(steps: readonly TrajectoryStep[], layers: readonly string[]): Chart[] {
  return HEAT_MAPS.flatMap(({ name, title, unit, measure, test }) => {
    const values = steps.flatMap(({ step, layers: cells }) =>
      cells
        .filter((cell) => cell[measure] !== undefined)
        .map((cell) => ({
          step,
          layer: cell.layer,
          value: cell[measure],
          ...(test && { significant: cell.significant[test] }),
        })),
    );
    if (values.length === 0) return [];
    const isTested = values.some(({ significant }) => significant !== undefined);
    const y = layerAxis('layer', layers.toReversed());
    return chart(`steps-${name}`, `${title}, by step and layer`, {
      width: 230,
      height: Math.max(140, CELL_HEIGHT * layers.length),
      title: { text: title, subtitle: isTested ? 'Dot: significant within its step' : 'Not tested' },
      data: { values },
      encoding: {
        x: {
          field: 'step',
          type: 'ordinal',
          title: 'Step',
          scale: { domain: steps.map(({ step }) => step) },
          axis: { labelAngle: 0, labelOverlap: true, labelSeparation: 4 },
        },
        y: { ...y, axis: { ...y.axis, labelOverlap: false } },
      },
      layer: [
        {
          mark: 'rect',
          encoding: {
            color: {
              field: 'value',
              type: 'quantitative',
              scale: { scheme: 'viridis' },
              legend: {
                title: unit,
                orient: 'right',
                titleOrient: 'right',
                gradientThickness: 10,
                gradientLength: 140,
                format: '.3~r',
              },
            },
          },
        },
        {
          transform: [{ filter: { field: 'significant', equal: true } }],
          mark: { type: 'point', size: 22, fill: 'white', stroke: 'black', strokeWidth: 0.7, opacity: 1 },
        },
      ],
    });
  });
}
