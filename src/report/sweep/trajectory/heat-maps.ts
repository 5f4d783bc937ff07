/** Draws each test's effect size as a heat map of step against layer. */
import { OVER_SCALE } from '../../../analysis/measures/layer-measures.js';
import { TEST_NAMES, TESTS, type TestName } from '../../../analysis/tests.js';
import type { CellMeasure, TrajectoryStep } from '../../../analysis/trajectory/results.js';
import { type Chart, chart, layerAxis } from '../../kit/chart.js';
import type { TestFigure } from '../../kit/findings/wording.js';
import { FIGURES } from '../../kit/measure-trends.js';

type HeatMap = TestFigure & { measure: CellMeasure; test?: TestName };

const UNTESTED: HeatMap[] = [
  { name: 'h0-total', title: 'Total H0 persistence', axis: OVER_SCALE, measure: 'totalH0' },
  { name: 'cka', title: 'Likeness to the start', axis: 'Linear CKA', measure: 'ckaWithStart' },
];

const CELL_HEIGHT = 14;

export function heatMaps(steps: readonly TrajectoryStep[], layers: readonly string[]): Chart[] {
  const all = steps.flatMap((step) => step.layers);
  const effects = TEST_NAMES.flatMap((test): HeatMap[] => {
    const measure = TESTS[test].measures.find((own) => all.some((cell) => own in cell));
    return measure ? [{ ...(FIGURES[measure] as TestFigure), measure, test }] : [];
  });
  return [...effects, ...UNTESTED].flatMap(({ name, title, axis, measure, test }) => {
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
                title: axis,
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
