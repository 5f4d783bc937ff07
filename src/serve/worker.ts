/** The models' own process, so that no text keeps the server from answering. */

import { errorMessage, UserError } from '../core/errors.js';
import type { TextOrPair } from '../data/pairs.js';
import type { Verdict } from '../explain/verdict.js';
import type { VerdictOptions } from '../predict/verdicts.js';

export type LoadOptions = Omit<VerdictOptions, 'onProgress'>;
export type Task = { load: LoadOptions } | { text: TextOrPair };
/** This ends the text that is at work after its next batch, and gets no answer of its own. */
export type Cancellation = 'cancel';
/** An error's class does not cross between processes. */
export type Outcome<Value> = { value: Value } | { refusal: string };
export type Answer<Value> = Outcome<Value> | { failure: string };

let verdictOn: (text: TextOrPair, signal?: AbortSignal) => Promise<Verdict>;
let atWork = new AbortController();

/** Loads the models, and returns the notes that came up. */
async function load(options: LoadOptions): Promise<string[]> {
  const { loadModels } = await import('../predict/verdicts.js');
  const notes: string[] = [];
  verdictOn = await loadModels({
    ...options,
    onProgress: (event) => event.kind === 'note' && notes.push(event.message),
  });
  // The first text pays for what is loaded lazily, and shows that all works.
  const first = { text: 'This is ready.' };
  // A model of pairs refuses a single text, and an encoder with answers one without a mask.
  await verdictOn(first)
    .catch(() => verdictOn({ ...first, textPair: first.text }))
    .catch((error) => (options.answers ? verdictOn({ text: 'This is [MASK].' }) : Promise.reject(error)));
  return notes;
}

async function answerTo(task: Task): Promise<Answer<unknown>> {
  atWork = new AbortController();
  try {
    return { value: await ('load' in task ? load(task.load) : verdictOn(task.text, atWork.signal)) };
  } catch (error) {
    return error instanceof UserError ? { refusal: error.message } : { failure: errorMessage(error) };
  }
}

// Ctrl-C reaches every process of a terminal's job, but it is the server that decides when this one ends.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', async (task: Task | Cancellation) => {
  if (task === 'cancel') atWork.abort(new UserError('The client has left.'));
  else process.send?.(await answerTo(task), undefined, undefined, () => {});
});
