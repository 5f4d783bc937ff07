/** The server's page: sends the text, says where it stands in the queue, and lets the reader cancel it. */
import { counted } from '../../core/words.js';
import { textOrPair, wholeText } from '../../data/pairs.js';
import { byId } from './dom.js';
import { verdictParts } from './verdict.js';

const POLLING_MS = 500;
let request: AbortController | undefined;

async function showPlace(ticket: string, own: AbortController): Promise<void> {
  const { ahead } = await (await fetch(`queue/${ticket}`)).json();
  if (request !== own || typeof ahead !== 'number') return;
  const status = ahead > 0 ? `Waiting: ${counted(ahead, 'text')} ahead of yours.` : 'Working on your text…';
  // A screen reader would speak an unchanged status again.
  if (byId('status').textContent !== status) byId('status').textContent = status;
}

function setBusy(own: AbortController | undefined, status: string): void {
  request = own;
  (byId('send') as HTMLButtonElement).disabled = own !== undefined;
  byId('cancel').hidden = own === undefined;
  byId('status').textContent = status;
}

byId('cancel').addEventListener('click', () => request?.abort());
byId('paste').addEventListener('submit', async (event) => {
  event.preventDefault();
  const [text, pair] = ['text', 'pair'].map((id) => (byId(id) as HTMLTextAreaElement).value);
  // A text that is folded out of sight must not change the answer.
  const second = (byId('second') as HTMLDetailsElement).open ? pair : '';
  const [own, ticket] = [new AbortController(), crypto.getRandomValues(new Uint32Array(3)).join('-')];
  setBusy(own, 'Sending…');
  for (const id of ['verdict', 'caution']) byId(id).replaceChildren();
  // If the server has gone, the request itself fails and says so.
  const polling = setInterval(() => showPlace(ticket, own).catch(() => {}), POLLING_MS);
  try {
    const response = await fetch('analyze', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text, text_pair: second, ticket }),
      signal: own.signal,
    });
    const answer = await response.json();
    if (response.ok) byId('verdict').append(...verdictParts(wholeText(textOrPair(text, second)), answer));
    byId('caution').textContent = answer.caution ?? '';
    setBusy(undefined, response.ok ? answer.explanation : answer.error);
    if (response.ok) byId('caution').scrollIntoView({ behavior: 'smooth' });
  } catch {
    setBusy(undefined, own.signal.aborted ? 'Cancelled.' : 'The server does not answer. Check that it is running.');
  } finally {
    clearInterval(polling);
  }
});
