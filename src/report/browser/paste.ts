/** The server's page: sends the text, and shows the verdict. */

import { signed } from '../../core/words.js';
import { textOrPair, wholeText } from '../../data/pairs.js';
import type { ModelAttribution, ModelPrediction, Verdict } from '../../explain/verdict.js';
import type { TintedSpan } from '../kit/style.js';
import { byId, element } from './dom.js';
import { tintedText } from './tinted-text.js';

const FEATURES_SHOWN = 10;

function table(headings: string[], rows: string[][]): HTMLElement {
  const line = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element('table', {}, line('th', headings), ...rows.map((cells) => line('td', cells)));
}

function brief(value = 0): string {
  return String(Number(value.toPrecision(4)));
}

function reasons(text: string, { by, target, players }: ModelAttribution): HTMLElement[] {
  if (by === 'feature') {
    const strongest = players.toSorted((a, b) => Math.abs(b.shap) - Math.abs(a.shap)).slice(0, FEATURES_SHOWN);
    return [
      table(
        ['Feature', 'Value', `Log odds of ${target}`],
        strongest.map((player) => [player.text, brief(player.coordinate), signed(player.shap)]),
      ),
    ];
  }
  const spans = players.filter(({ unseen }) => !unseen).map(({ start, end, shap }) => [start, end, shap] as TintedSpan);
  return [
    element('p', { className: 'quiet' }, `Orange is for “${target}”, and blue against.`),
    element('p', { className: 'text', dir: 'auto' }, ...tintedText(text, spans)),
  ];
}

function heading({ model, probabilities }: ModelPrediction): HTMLElement {
  const shares = Object.entries(probabilities).map(([label, probability]) => `${label} ${probability.toFixed(3)}`);
  return element('h2', {}, `${model} `, element('span', { className: 'quiet' }, shares.join(' · ')));
}

function show(text: string, { predictions, attributions, features, explanation }: Verdict): void {
  const all = table(
    ['Feature', 'Value'],
    Object.entries(features).map(([name, value]) => [name, brief(value)]),
  );
  byId('status').textContent = explanation;
  byId('verdict').append(
    ...predictions.flatMap((prediction, position) => [heading(prediction), ...reasons(text, attributions[position])]),
    element('details', {}, element('summary', {}, 'All features'), all),
  );
}

byId('paste').addEventListener('submit', async (event) => {
  event.preventDefault();
  const [text, second] = ['text', 'pair'].map((id) => (byId(id) as HTMLTextAreaElement).value);
  const button = byId('send') as HTMLButtonElement;
  button.disabled = true;
  byId('status').textContent = 'Working…';
  byId('verdict').replaceChildren();
  try {
    const response = await fetch('analyze', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text, text_pair: second }),
    });
    const answer = await response.json();
    if (response.ok) show(wholeText(textOrPair(text, second)), answer);
    else byId('status').textContent = answer.error;
  } catch {
    byId('status').textContent = 'The server does not answer. Check that it is running.';
  } finally {
    button.disabled = false;
  }
});
