import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { drawChart } from '../../dist/report/kit/figure.js';
import { html, htmlDocument } from '../../dist/report/kit/html.js';
import { textWidth } from '../../dist/report/kit/text-width.js';
import { columnColourings, labelColouring } from '../../dist/report/sweep/layer/colourings.js';
import { colouredBy, mapChart } from '../../dist/report/sweep/layer/map-figure.js';
import { ringCharts } from '../../dist/report/sweep/ring-figure.js';
import { gaussianCloud } from '../support/numbers.js';

const MONTHS = range(12).map((month) => new Date(2001, month).toLocaleString('en', { month: 'long' }));
const CYCLE = { column: 'month', period: 12, values: MONTHS };
const ROWS = range(36);

function colouringsOf(columns, { label = () => '', cycle } = {}) {
  const study = {
    texts: ROWS.map((row) => ({ label: label(row) })),
    columns: new Map(Object.entries(columns).map(([name, cell]) => [name, ROWS.map((row) => String(cell(row)))])),
    analysis: { classes: [], cycle, label: { column: 'label', kind: 'classes' } },
    extraction: {},
  };
  const labels = labelColouring(study);
  return [labels, ...columnColourings(study, labels)];
}

function ringOf(positions) {
  const centroids = { positions, varianceShares: [0.3, 0.2], weakestLink: 11 };
  return ringCharts({ cycle: CYCLE, layers: [{ layer: '01', tests: {}, measures: {}, centroids }] })[0];
}

test('a value has one colour in the ring, on the map, as a label and in another column', (t) => {
  const month = (row) => MONTHS[row % 12];
  const { range: inRing } = ringOf(gaussianCloud(12, 2).flat()).spec.spec.layer[2].encoding.fill.scale;
  const [, column] = colouringsOf({ month }, { cycle: CYCLE });
  const [labels, guessed] = colouringsOf({ month, guessed: (row) => month(row + 1) }, { cycle: CYCLE, label: month });
  for (const colouring of [column, labels, guessed]) {
    const { colours, encoding } = colouredBy(colouring);
    const { domain, range: drawn } = encoding.color.scale;
    t.deepEqual(
      MONTHS.map((name) => drawn[domain.indexOf(colours[colouring.values.indexOf(name)])]),
      inRing,
    );
  }
});

test('no name in the ring lies on another, and its table holds only the centroids', async (t) => {
  // Ten of the months crowd together, and two of those coincide.
  const positions = gaussianCloud(12, 2).flatMap((point, place) => point.map((own) => (place < 10 ? own / 9 : own)));
  positions.copyWithin(0, 2, 4);
  const ring = ringOf(positions);
  const names = ring.spec.data.values.filter(({ _name }) => _name);
  const pixels = 170 / 2.7;
  t.true(names.length > 6);
  for (const [place, a] of names.entries())
    for (const b of names.slice(0, place)) {
      const width = (textWidth(a._name, 10) + textWidth(b._name, 10)) / 2;
      t.true(pixels * Math.abs(a._nameX - b._nameX) >= width || pixels * Math.abs(a._nameY - b._nameY) >= 10);
    }
  t.deepEqual((await drawChart(ring)).table[11], {
    ...{ layer: '01', outcome: 'no order shown', varianceShown: 0.5, value: 'December', place: 11 },
    ...{ x: positions[22], y: positions[23], startsWeakestLink: true },
  });
});

test('years are written as years, and a column’s numbers are never rounded', async (t) => {
  const [labels, years, prices] = colouringsOf({ year: (row) => 1990 + row, price: (row) => 1234567.25 + row });
  const maps = { positions: { pca: gaussianCloud(36, 2).flat() }, varianceShares: [0.5, 0.5] };
  const texts = ROWS.map((row) => ({ id: `t${row}`, depth: row }));
  const { svg, table } = await drawChart(mapChart('01', maps, texts, [labels], { layout: 'pca', colouring: years }));
  t.regex(svg, />1990<.*>2025</);
  t.is(table[13].year, 2003);
  t.regex(htmlDocument('', html``, { source: '', data: prices, exact: [prices.values] }), /\[1234567\.25,/);
});
