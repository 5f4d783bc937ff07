/** Renders the page of `sentences`. */

import { maximum, sum } from '../../core/arrays.js';
import { VERSION } from '../../core/package.js';
import { counted } from '../../core/words.js';
import { CAUTION } from '../../detect/caution.js';
import { type SentenceFindings, type SentenceTables, settingName } from '../../detect/sentence-results.js';
import { extentOf, PIXELS } from '../../detect/sentence-study.js';
import { COMPLEX_NAMES } from '../../topology/diagram.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { drawChart, type Report } from '../kit/figure.js';
import { figureGrid, html, rowsTable } from '../kit/html.js';
import { legendEntries } from '../kit/legend.js';
import { reportPage } from '../kit/page-script.js';
import { COLOURS, PLOT_SIZE } from '../kit/style.js';
import { accuracyRows, accuracyWithInterval, estimateCell, sentenceVerdicts } from './tables.js';

type Setting = SentenceFindings['settings'][number];

/** Pixels below this share of their image's brightest are left white. */
const FAINT = 0.002;

function fileName(kind: string, { embedding, smoothed }: Setting): string {
  return `${kind}-${embedding}${smoothed ? '-smoothed' : ''}`;
}

function histogramChart(setting: Setting, entries: string[]): Chart {
  const values = setting.classes.flatMap(({ histogram }, label) =>
    histogram.map((share, bin) => ({
      label: entries[label],
      distance: (extentOf(setting.complex) * (bin + 0.5)) / histogram.length,
      share,
    })),
  );
  const byClass = { field: 'label', type: 'nominal', sort: entries, legend: { title: null, columns: 2 } } as const;
  return chart(
    fileName('distances', setting),
    `${settingName(setting)}: the distances between a text's sentences, by class`,
    {
      ...PLOT_SIZE,
      height: 150,
      title: settingName(setting),
      data: { values },
      mark: { type: 'line', interpolate: 'step', strokeWidth: 1.6 },
      encoding: {
        x: numericAxis('distance', 'Distance between two sentences'),
        y: numericAxis('share', 'Share of pairs', {}, { tickCount: 4 }),
        color: { ...byClass, scale: { range: COLOURS } },
        strokeDash: byClass,
      },
    },
  );
}

function imagesChart(setting: Setting, entries: string[]): Chart {
  const extent = extentOf(setting.complex);
  const side = extent / PIXELS;
  const values = setting.classes.flatMap(({ images }, label) =>
    images.flatMap((pixels, dimension) => {
      const brightest = maximum(setting.classes.flatMap((own) => own.images[dimension])) || 1;
      return pixels
        .map((intensity, pixel) => ({
          label: entries[label],
          dimension: `H${dimension}`,
          birth: side * Math.floor(pixel / PIXELS),
          lifetime: side * (pixel % PIXELS),
          intensity,
          relative: intensity / brightest,
        }))
        .filter(({ relative }, pixel) => relative > FAINT || pixel === 0);
    }),
  );
  const axis = (field: string, title: string) =>
    numericAxis(field, title, { domain: [0, extent] }, { tickCount: 2, grid: false, minExtent: 0 });
  return chart(fileName('images', setting), `${settingName(setting)}: each class's mean persistence images`, {
    title: settingName(setting),
    width: 80,
    height: 80,
    spacing: 18,
    view: { stroke: '#dddddd' },
    data: { values },
    transform: [
      { calculate: `datum.birth + ${side}`, as: 'birthEnd' },
      { calculate: `datum.lifetime + ${side}`, as: 'lifetimeEnd' },
    ],
    mark: 'rect',
    encoding: {
      row: { field: 'label', type: 'nominal', title: null, sort: entries },
      column: { field: 'dimension', type: 'nominal', title: null },
      x: axis('birth', 'Birth'),
      x2: { field: 'birthEnd' },
      y: axis('lifetime', 'Lifetime'),
      y2: { field: 'lifetimeEnd' },
      color: {
        field: 'relative',
        type: 'quantitative',
        scale: { domain: [0, 1], range: ['#ffffff', '#003f66'], interpolate: 'lab' },
        legend: null,
      },
    },
  });
}

function summary(tables: SentenceTables): string[] {
  const { classes } = tables;
  const texts = sum(classes.map((own) => own.texts));
  return [
    ...sentenceVerdicts(tables),
    `${counted(texts, 'text')} were used. Left out for having under 5 sentences: ${classes.map(({ name, leftOut }) => `${leftOut} “${name}”`).join(', ')}.`,
  ];
}

function barRows({ settings, classes }: SentenceFindings): string[][] {
  const rows = settings.flatMap((setting) =>
    setting.classes.map(({ bars }, label) => [
      settingName(setting),
      classes[label].name,
      ...bars.map(({ perText }) => estimateCell(perText.value, perText.interval)),
    ]),
  );
  return [['embedding', 'class', 'H0', 'H1', 'H2'], ...rows];
}

function methods({ settings: [{ complex }], encoder, seed }: SentenceFindings): string {
  const distance =
    complex === 'alpha'
      ? 'the chord between the vectors’ directions'
      : '(2/π) arccos of their cosine, or 1 if that is negative; mix-α is α of the first’s distance and 1 − α of the second’s';
  return `Each text is a cloud of its sentences, as bags of lemmas (bow) or SBERT vectors (sbert${encoder ? `: ${encoder}` : ''}). The distance is ${distance}. Smoothing adds half of each neighbouring sentence’s vector. ${COMPLEX_NAMES[complex]} diagrams up to H2 become ${PIXELS} × ${PIXELS} persistence images, weighted by lifetime. Accuracies are over five folds that keep groups and duplicates whole (seed ${seed}); scaling and the SVM’s cost are fitted within the training folds. Intervals are 95%, and allow for groups. Those of the summary also allow for the choice of setting, by Bonferroni’s correction, and for the training texts that the folds share. Software: Bettiscope ${VERSION}.`;
}

export async function renderSentences(findings: SentenceFindings, tables: SentenceTables): Promise<Report> {
  const labels = findings.classes.flatMap(({ name, texts }) => new Array<string>(texts).fill(name));
  const { entries } = legendEntries(labels);
  const [images, histograms] = await Promise.all(
    [imagesChart, histogramChart].map((make) =>
      Promise.all(findings.settings.map((setting) => drawChart(make(setting, entries)))),
    ),
  );
  const title = `Sentence topology of ${findings.input}`;
  const sections = html`
<p><b>${CAUTION}</b></p>
<h2>Bars per text</h2>
<p>H0 counts the bar that never dies, and so counts distinct sentences.</p>
${rowsTable(barRows(findings))}
<h2>Accuracy</h2>
<p>“All” joins the three images, and the vote is among the three logistic regressions. The mean distance uses no
topology. Nor does the number of sentences, which alone gives ${accuracyWithInterval(findings.sentenceCount)}. Each interval
is for its cell alone, so among so many, a few will miss by luck. Only the summary above allows for that.</p>
<h3>Logistic regression</h3>
${rowsTable(accuracyRows(tables, 'logistic'))}
<h3>Support vector machine</h3>
${rowsTable(accuracyRows(tables, 'svm'))}
<h3>Binning</h3>
${rowsTable(accuracyRows(tables, 'binning'))}
<h2>Each class’s mean images</h2>
<p>Darker is more. The classes share a scale within each dimension.</p>
${figureGrid(images)}
<h2>Distances between sentences</h2>
${figureGrid(histograms)}
<h2>Methods</h2>
<p>${methods(findings)}</p>`;
  return reportPage({ title, findings: summary(tables), figures: [...images, ...histograms] }, sections);
}
