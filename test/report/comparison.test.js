import test from 'ava';
import { LARGEST_RATIO, LONE_RATIO } from '../../dist/analysis/limits.js';
import { range } from '../../dist/core/arrays.js';
import { comparisonHeadlines, comparisonRows, comparisonSentences } from '../../dist/report/comparison/summary.js';
import { measureSeries, measureTrend } from '../../dist/report/kit/measure-trends.js';
import { drawTrends } from '../../dist/report/kit/trend-chart.js';

/** Each layer is given as the tests that it passes, and its measures. */
function runOf(name, ...given) {
  const layers = given.map(([passed, measures], place) => ({
    layer: `0${place}`,
    measures,
    tests: Object.fromEntries(
      ['order', 'ring', 'leadingLoop'].map((own) => [
        own,
        { significant: passed.includes(own), correctedP: passed.includes(own) ? 0.01 : 1 },
      ]),
    ),
  }));
  const model = { name: 'm', revision: 'r', blocks: 1 };
  return {
    name,
    model,
    analysis: { layers, rows: range(24), cycle: { column: 'month', values: [...'JFMAMJJASOND'] } },
    changes: [],
    changedSettings: [],
  };
}

const trained = runOf('trained', [['order'], { ripsLeadRatio: 2 }], [['order', 'ring'], { ripsLeadRatio: 3 }]);
const control = runOf('control', [[], { ripsLeadRatio: LONE_RATIO }], [[], { ripsLeadRatio: 1.5 }]);

test('a comparison opens with each run’s order and ring, and never words “not shown” as “no”', (t) => {
  t.deepEqual(comparisonHeadlines([trained, control]).slice(0, 2), [
    'The 12 values of “month” close into a ring at layer 01 in trained; that is not shown in control.',
    'The 12 values of “month” lie in their order at layers 00 and 01 in trained; that is not shown in control.',
  ]);
  t.regex(
    comparisonSentences([trained, control]).at(-1),
    /^control \(24 texts\): in no layer is it shown that the 12 values of/,
  );
});

test('a ratio with nothing to divide by is words in a table, and no point on an axis', async (t) => {
  const [headings, first] = comparisonRows([trained, control]);
  t.is(first[headings.indexOf('Rips lead')], 'ratio 2.00 / only one loop');
  const { analysis } = runOf(
    'lone',
    [[], { ripsLeadRatio: LONE_RATIO, spreadRatio: LARGEST_RATIO }],
    [['leadingLoop'], { ripsLeadRatio: LONE_RATIO, spreadRatio: 2 }],
    [[], { ripsLeadRatio: 2, spreadRatio: 2 }],
  );
  const [lead, spread] = await drawTrends(
    ['ripsLeadRatio', 'spreadRatio'].map((own) => measureTrend(own, [measureSeries(analysis, own, 'run')])),
    ['00', '01', '02'],
  );
  t.like(lead.table, [{ value: null, note: 'only one loop' }, { value: null, significant: true }, { value: 2 }]);
  t.like(spread.table, [{ value: null, note: 'a class is one point' }]);
  t.regex(lead.svg, /Blank or off the scale: only one loop/);
  t.notRegex(lead.svg + spread.svg, />1,?000/);
});
