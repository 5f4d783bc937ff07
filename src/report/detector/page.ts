/** Renders a detector's page, with its scores and its shape functions. */

import { VERSION } from '../../core/package.js';
import { counted, rounded, shortened } from '../../core/words.js';
import { CAUTION } from '../../detect/caution.js';
import type { DetectorSummary } from '../../detect/detector.js';
import { type BoostedModel, importanceOf, type Term } from '../../stats/boosting/model.js';
import { beatsChance } from '../../stats/comparisons.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { describeInterval } from '../kit/classifier-verdicts.js';
import { drawChart, type Report } from '../kit/figure.js';
import { factsTable, figureGrid, html, rowsTable } from '../kit/html.js';
import { reportPage } from '../kit/page-script.js';
import { AGAINST, PLOT_SIZE, TOWARDS } from '../kit/style.js';
import { detectorScoreRows, detectorTestTexts, detectorVerdicts, termName } from './summary.js';

const SHOWN = { terms: 20, shapes: 12, pairs: 6 };

/** Gives the bins' borders. The two outer bins are unbounded, and are drawn a tenth of the whole span wide. */
function bordersOf(cuts: readonly number[]): number[] {
  const [first, last] = [cuts[0], cuts[cuts.length - 1]];
  const margin = (last - first || 5 * Math.abs(first) || 1) / 10;
  return [first > 0 ? Math.max(0, first - margin) : first - margin, ...cuts, last + margin];
}

/** A feature's axis spans exactly its bins. */
const TIGHT = { zero: false, nice: false };

function shapeChart(
  { axes: [{ feature, cuts }], scores, spreads, counts }: Term,
  features: string[],
  towards: string,
): Chart {
  const name = features[feature];
  const values = bordersOf(cuts).map((from, border) => {
    const bin = Math.min(border, cuts.length);
    return {
      from,
      logOdds: scores[bin],
      low: scores[bin] - spreads[bin],
      high: scores[bin] + spreads[bin],
      texts: bin === border ? counts[bin] : null,
    };
  });
  const height = numericAxis('logOdds', `Log odds of ${towards}`);
  return chart(`shape-${feature}`, `How ${name} moves the log odds`, {
    ...PLOT_SIZE,
    height: 160,
    title: name,
    data: { values },
    encoding: { x: numericAxis('from', 'Value', TIGHT) },
    layer: [
      {
        mark: { type: 'area', interpolate: 'step-after', color: '#cccccc' },
        encoding: { y: { ...height, field: 'low' }, y2: { field: 'high' } },
      },
      { mark: { type: 'line', interpolate: 'step-after', color: AGAINST }, encoding: { y: height } },
    ],
  });
}

function pairChart({ axes, scores, counts }: Term, features: string[], towards: string): Chart {
  const [down, across] = axes.map(({ cuts }) => bordersOf(cuts));
  const names = axes.map(({ feature }) => features[feature]);
  const values = scores.map((logOdds, cell) => {
    const [row, column] = [Math.floor(cell / (across.length - 1)), cell % (across.length - 1)];
    return {
      firstFrom: down[row],
      firstTo: down[row + 1],
      secondFrom: across[column],
      secondTo: across[column + 1],
      logOdds,
      texts: counts[cell],
    };
  });
  return chart(`pair-${axes.map(({ feature }) => feature).join('-')}`, `What ${names.join(' and ')} add together`, {
    ...PLOT_SIZE,
    height: 190,
    data: { values },
    mark: 'rect',
    encoding: {
      y: numericAxis('firstFrom', names[0], TIGHT),
      y2: { field: 'firstTo' },
      x: numericAxis('secondFrom', names[1], TIGHT),
      x2: { field: 'secondTo' },
      color: {
        field: 'logOdds',
        type: 'quantitative',
        title: `Log odds of ${towards}`,
        scale: { domainMid: 0, range: [AGAINST, '#f7f7f7', TOWARDS], interpolate: 'lab' },
      },
    },
  });
}

export async function renderDetector(
  summary: DetectorSummary,
  { terms, features }: BoostedModel & { features: string[] },
): Promise<Report> {
  const { input, testInput, classes, scores, comparisons, errorRates = [] } = summary;
  const towards = shortened(classes[1], 18);
  const ranked = terms.toSorted((a, b) => importanceOf(b) - importanceOf(a));
  const draw = (axes: number, most: number, make: typeof shapeChart) =>
    Promise.all(
      ranked
        .filter((term) => term.axes.length === axes)
        .slice(0, most)
        .map((term) => drawChart(make(term, features, towards))),
    );
  const [shapes, pairs] = [await draw(1, SHOWN.shapes, shapeChart), await draw(2, SHOWN.pairs, pairChart)];
  const mistakes = errorRates.flatMap((rate, label) =>
    rate
      ? `It calls ${scores.confusion[label][1 - label]} of the ${scores.classes[label].texts} “${classes[label]}” texts “${classes[1 - label]}”, an error rate of ${describeInterval(rate)}.`
      : [],
  );
  const mayBeNoise = comparisons && !beatsChance(comparisons);
  const title = `Detector of ${input}`;
  const subtitle = `An Explainable Boosting Machine on ${counted(summary.features, 'feature')} of ${counted(summary.trained, 'text')}`;
  const findings = [...detectorVerdicts(summary), ...mistakes];
  const sections = html`
<p><b>${CAUTION}</b></p>
<h2>On ${detectorTestTexts(summary)}</h2>
<p>The test texts share no group or duplicate with those that it learnt from. ${testInput ? '' : 'They come from the same source, so these scores say nothing of texts from another. '}The baselines are logistic regressions on the same training texts.</p>
${rowsTable(detectorScoreRows(summary))}
<h2>What it reads</h2>
<p>The log odds of “${classes[1]}” are a constant plus one number from each term. A term’s importance is that number’s mean
size over the training texts. Features that go together share their importance. Terms describe the detector, and
are no test of how the classes differ.${mayBeNoise ? ' As it is not shown to beat chance, they may all be noise.' : ''}</p>
${rowsTable([['Term', 'Importance'], ...summary.terms.slice(0, SHOWN.terms).map((term) => [termName(term), rounded(term.importance, 2)])])}
<h2>Shapes</h2>
<p>The most important features. Grey is one standard deviation over the bags, which share most of their texts, so it is no confidence interval. Past either end, a shape stays level.</p>
${figureGrid(shapes)}
${pairs.length > 0 ? html`<h2>Pairs</h2><p>What two features add together, beyond their own shapes.</p>${figureGrid(pairs)}` : ''}
<h2>Settings</h2>
${factsTable({
  Encoder: summary.encoder ?? 'none',
  Lexicon: summary.lexicon ?? 'none',
  Parser: summary.parser ?? 'none',
  Boosting: `${counted(summary.bags, 'bag')}, ${counted(terms.filter(({ axes }) => axes.length > 1).length, 'pair')}, seed ${summary.seed}`,
  Software: `Bettiscope ${VERSION}`,
})}`;
  return reportPage({ title, subtitle, findings, figures: [...shapes, ...pairs] }, sections);
}
