/** Renders the page of `explain`. */

import { maximum, median, range, sum } from '../../core/arrays.js';
import { VERSION } from '../../core/package.js';
import { counted, rounded } from '../../core/words.js';
import { CAUTION } from '../../detect/caution.js';
import { type Explanation, isPartOfText } from '../../explain/explanation.js';
import { drawChart, type Figure, type Report } from '../kit/figure.js';
import { featureGlossary } from '../kit/glossary.js';
import { factsTable, figureGrid, html, type Markup } from '../kit/html.js';
import { excludesZero } from '../kit/numbers.js';
import { reportPage } from '../kit/page-script.js';
import { type Sides, sidesOf, tint, UNKNOWN, UNSEEN, valueWords } from '../kit/sides.js';
import {
  describeEstimate,
  type ExplanationStudy,
  type Stretch,
  stretchesOf,
  strongestFirst,
  toleranceShortfall,
} from './attributions.js';
import { pairCharts, summaryCharts, waterfallChart } from './figures.js';
import { pairVerdicts } from './pairs.js';
import { answerVerdicts, deletionVerdicts, dimensionVerdicts } from './verdicts.js';

const MAX_TEXTS_SHOWN = 200;

function colouredStretch({ text, player, strength }: Stretch, sides: Sides): Markup {
  if (!player) return html`${text}`;
  if (player.unseen) return html`<span class="unseen" title="${UNSEEN}">${text}</span>`;
  return html`<span class="${player.unknown ? 'player unknown' : 'player'}" style="background: ${tint(sides, strength)}" title="${valueWords(player.shap, player.standardError, Boolean(player.unknown))}">${text}</span>`;
}

/** Each text has a key of its own, since past twelve classes a colour alone names none. */
function colourKey(sides: Sides): Markup[] {
  return [sides.towards, sides.against].map(
    ({ meaning }, side) => html`<span class="key" style="background: ${tint(sides, 1 - 2 * side)}">${meaning}</span> `,
  );
}

function textSection({ by, classes }: ExplanationStudy, explanation: Explanation, figures: Figure[]): Markup {
  const [isTinted, sides] = [isPartOfText(by), sidesOf(classes, explanation.target)];
  const { id, text, label, predicted, target, players } = explanation;
  const largest = rounded(maximum(players.map(({ shap }) => Math.abs(shap))));
  const facts = [
    `Values towards ${target}, ${describeEstimate(explanation)}.`,
    isTinted ? `The deepest colour is ${largest}.` : '',
    players.some(({ unseen }) => unseen) ? `The grey italic text is ${UNSEEN}.` : '',
    players.some(({ unknown }) => unknown) ? `A wavy line means that ${UNKNOWN}.` : '',
  ];
  return html`<section class="explained">
<h3>Text ${id} <span class="quiet">${label ? `labelled ${label}, ` : ''}predicted ${predicted}</span></h3>
<div><p class="text" dir="auto">${isTinted ? stretchesOf(explanation).map((stretch) => colouredStretch(stretch, sides)) : text}</p>
<p class="quiet">${isTinted ? colourKey(sides) : ''}${facts.join(' ')}</p></div>
${figureGrid(figures)}
</section>\n`;
}

function findings(study: ExplanationStudy): string[] {
  const { by, explanations, tolerance } = study;
  const sampled = explanations.filter(({ estimator }) => estimator !== 'exact');
  const players = sampled.flatMap(strongestFirst);
  const clear = players.filter(excludesZero);
  const cut = explanations.filter((explanation) => explanation.players.some(({ unseen }) => unseen));
  const unspelt = explanations.filter((explanation) => explanation.players.some(({ unknown }) => unknown));
  return [
    ...answerVerdicts(study),
    ...(study.doubt ? [study.doubt] : []),
    ...(unspelt.length > 0
      ? [
          `The model cannot spell some words of ${counted(unspelt.length, 'text')}, and reads them all as one unknown token. Their values, marked “unknown”, are that token’s and not the words’.`,
        ]
      : []),
    ...(study.hidesWords && isPartOfText(by)
      ? [`This run leaves its texts out of its pages, so ${by}s go by their positions.`]
      : []),
    ...dimensionVerdicts(study),
    ...pairVerdicts(study),
    ...(by === 'feature' ? [CAUTION] : deletionVerdicts(study)),
    sampled.length === 0
      ? `All values are exact${study.backgroundIds ? ', for these background texts' : ''}.`
      : `The values of ${sampled.length} of ${counted(explanations.length, 'text')} are estimates, with a median standard error of ${rounded(median(players.map(({ standardError }) => standardError)), 2)}. The 95% interval leaves out zero for ${clear.length} of their ${counted(players.length, by)}; if all were truly zero, it would for about ${Math.round(0.05 * players.length)}.`,
    ...toleranceShortfall(explanations, tolerance),
    ...(cut.length > 0
      ? [`${cut.length} of ${counted(explanations.length, 'text')} were cut off by the token limit.`]
      : []),
  ];
}

function describeMasking({ by, layer, backgroundIds, reducer, leavesOut }: ExplanationStudy): string {
  if (by === 'feature')
    return 'An absent feature takes its values in the training texts, and the margin is averaged over them. What a text does not have, such as a distance between sentences where there is one, counts with the number that says why.';
  return backgroundIds
    ? `A dimension is one direction in the states of layer ${layer}: a column of reduced.h5, counted from 0, as the reducer ${reducer} found it. It has no meaning of its own. Along an absent one, every token moves until the text has a background text’s coordinate, and the network runs on. The margin is averaged over ${counted(backgroundIds.length, 'background text')}.`
    : `An absent ${by}’s tokens are ${leavesOut ? 'left out, so the later ones move up. With none left, the model reads only its start token' : 'replaced by the model’s mask token'}.`;
}

function settingsOf(study: ExplanationStudy): Record<string, string> {
  const { explanations, backgroundIds, tolerance } = study;
  const evaluations = sum(explanations.map((explanation) => explanation.evaluations));
  return {
    Texts: `${study.input}: ${explanations.length} of ${study.textsRead} explained${study.maxTokens ? `, at most ${study.maxTokens} tokens each` : ''}`,
    Model: `${study.model} at ${study.modelRevision}, on ${study.device}`,
    ...(backgroundIds && { Background: backgroundIds.join(', ') }),
    Sampling: `${counted(evaluations, 'evaluation')}, seed ${study.seed}${tolerance ? `, tolerance ${tolerance}` : ''}`,
    Software: `Bettiscope ${VERSION}`,
  };
}

export async function renderExplanations(study: ExplanationStudy): Promise<Report> {
  const { by, explanations } = study;
  const summaries = await Promise.all(summaryCharts(study).map(drawChart));
  const ofTexts: Figure[][] = [];
  for (const index of range(Math.min(explanations.length, MAX_TEXTS_SHOWN)))
    ofTexts.push(await Promise.all([waterfallChart(study, index), ...pairCharts(study, index)].map(drawChart)));
  const pairs = explanations.some(({ interactions }) => interactions)
    ? html`<p>A pair’s <b>interaction</b> is how much more one ${by} adds when the other is present than when it is absent, averaged over the other ${by}s.
A ${by}’s own value already holds about half of each of its interactions, so pairs are not added to the waterfall.</p>`
    : '';
  const players = new Set(
    [...summaries, ...ofTexts.flat()].flatMap(({ table }) => table.map((row) => (row as { player?: string }).player)),
  );
  const shownFeatures = explanations[0].players.map(({ text }) => text).filter((code) => players.has(code));
  const title = `Explanations of ${study.input}`;
  const subtitle = `${counted(explanations.length, 'text')} through ${study.model}, by ${by}${study.layer ? ` of layer ${study.layer}` : ''}`;
  const sections = html`
<p>A Shapley value is a ${by}’s share of the margin: the explained class’s logit minus the log-sum-exp of the others, which
is its log odds. ${describeMasking(study)} The values of a text add up to its margin minus the base value, the margin with every
${by} absent. They tell what this model responds to, not what is true of the text, and are no evidence against a person.</p>

<h2>Over all texts</h2>
<p>The order of the ${by}s in these figures describes ${explanations.length === 1 ? 'this text' : `these ${explanations.length} texts`}, and is not tested: other texts may rank them otherwise.</p>
${figureGrid(summaries, isPartOfText(by) ? undefined : 'two')}

<h2>Text by text</h2>
<p>A class has the same colour in every text.${isPartOfText(by) ? ` Point at a ${by} for its value.` : ''}
${explanations.some(({ estimator }) => estimator !== 'exact') ? 'In a waterfall, a black line is a value’s 95% interval, for the sampling of coalitions.' : ''}${ofTexts.length < explanations.length ? ` The first ${ofTexts.length} texts are shown; the JSON and CSV files have all.` : ''}</p>
${pairs}
${ofTexts.map((figures, index) => textSection(study, explanations[index], figures))}
${by === 'feature' ? featureGlossary(shownFeatures) : ''}
<h2>Settings</h2>
${factsTable(settingsOf(study))}`;
  return reportPage(
    { title, subtitle, findings: findings(study), figures: [...summaries, ...ofTexts.flat()] },
    sections,
  );
}
