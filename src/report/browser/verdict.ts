/** Shows each model's answer on the server's page, with its reasons and how far it can be trusted. */
import { brief, counted, isolated, rounded, shortened, signed } from '../../core/words.js';
import { featureName, lackingFeatures } from '../../detect/feature-names.js';
import { asRead, isReason } from '../../explain/explanation.js';
import {
  doubtOf,
  type ModelAttribution,
  type ModelPrediction,
  shareWords,
  type Verdict,
} from '../../explain/verdict.js';
import { sidesOf, type TintedSpan } from '../kit/sides.js';
import { element } from './dom.js';
import { tintedText, tintKey } from './tinted-text.js';

const PLAYERS_SHOWN = 10;
const QUOTED_LENGTH = 80;

function table(headings: string[], rows: string[][]): HTMLElement {
  const line = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    element('tr', {}, ...cells.map((cell) => element(tag, { dir: 'auto' }, cell)));
  return element('table', { className: 'reasons' }, line('th', headings), ...rows.map((cells) => line('td', cells)));
}

function featureCells(code: string, value?: number): string[] {
  const { name, meaning } = featureName(code);
  return [name, meaning, value === undefined ? 'none' : brief(value)];
}

function reasons(text: string, classes: string[], { by, target, players }: ModelAttribution): HTMLElement[] {
  const strongest = players
    .filter(isReason)
    .sort((a, b) => Math.abs(b.shap) - Math.abs(a.shap))
    .slice(0, PLAYERS_SHOWN);
  const odds = `Log odds of “${target}”`;
  if (by === 'feature')
    return [
      table(
        ['Feature', 'Meaning', 'Value', `${odds}, exact`],
        strongest.map((player) => [...featureCells(player.text, player.coordinate), signed(player.shap)]),
      ),
    ];
  const sides = sidesOf(classes, target);
  const spans = players.map(
    ({ start, end, shap, standardError, unseen, unknown }) =>
      [start, end, unseen ? null : shap, standardError, Boolean(unknown)] as TintedSpan,
  );
  const rows = strongest.map(({ shap, standardError, ...own }) => [
    shortened(asRead(own), QUOTED_LENGTH),
    signed(shap),
    standardError > 0 ? rounded(standardError, 2) : 'exact',
  ]);
  return [
    tintKey(sides, spans),
    element('p', { className: 'text', dir: 'auto' }, ...tintedText(text, spans, sides)),
    table([`Strongest ${by}s`, odds, 'Standard error'], rows),
  ];
}

function baseLine({ by, leavesOut, target, baseValue, value }: ModelAttribution): HTMLElement {
  const base =
    by === 'feature' ? 'the mean over its training texts' : `with every ${by} ${leavesOut ? 'left out' : 'masked'}`;
  const sum = `The log odds of “${isolated(target)}” start from a base value of ${signed(baseValue)}, ${base}. The ${by}s add ${signed(value - baseValue)}, which makes ${signed(value)}.`;
  return element('p', {}, sum);
}

function heading({ model, probabilities, share, testAccuracy: test, truncated }: ModelPrediction): HTMLElement[] {
  const chances = Object.entries(probabilities).map(
    ([label, probability]) => `${isolated(label)} ${probability.toFixed(3)}`,
  );
  const record = test
    ? `Its accuracy on its own ${counted(test.texts, 'test text')} was ${test.value.toFixed(3)} (95% interval ${test.interval.map((end) => end.toFixed(3)).join(' to ')}). On other kinds of text it may be far lower.`
    : 'It has no record of a test, so its accuracy is unknown.';
  return [
    element('h2', {}, `${model} `, element('span', { className: 'quiet' }, chances.join(' · '))),
    element(
      'p',
      { className: 'quiet' },
      element('b', {}, doubtOf(test) ?? ''),
      ' ',
      share === undefined ? '' : `${shareWords(share)}. `,
      record,
      truncated ? ' It read only a part of this text.' : '',
    ),
  ];
}

export function verdictParts(text: string, { predictions, attributions, features }: Verdict): HTMLElement[] {
  const lacking = lackingFeatures(features);
  const all = table(
    ['Feature', 'Meaning', 'Value'],
    Object.entries(features).map(([code, value]) => featureCells(code, lacking.has(code) ? undefined : value)),
  );
  return [
    ...predictions.flatMap((prediction, position) => [
      ...heading(prediction),
      baseLine(attributions[position]),
      ...reasons(text, Object.keys(prediction.probabilities), attributions[position]),
    ]),
    element('details', {}, element('summary', {}, 'All features'), all),
  ];
}
