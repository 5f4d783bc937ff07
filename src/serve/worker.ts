/** The models' own thread, so that no text keeps the server from answering. */
import { UserError } from '../core/errors.js';
import type { Verdict } from '../core/verdict.js';
import { type JudgeOptions, openJudge } from '../workflows/judge.js';

/** An error's class does not cross between threads. */
export type Outcome<Value> = { value: Value } | { refusal: string };

let judge: (text: string) => Promise<Verdict>;

async function outcomeOf<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  }
}

/** Gives the notes that came up. */
export function load(options: Omit<JudgeOptions, 'onProgress'>): Promise<Outcome<string[]>> {
  return outcomeOf(async () => {
    const notes: string[] = [];
    judge = await openJudge({ ...options, onProgress: (event) => event.kind === 'note' && notes.push(event.message) });
    // The first text pays for what is loaded lazily, and shows that all works.
    await judge('This is ready.');
    return notes;
  });
}

export function analyze(text: string): Promise<Outcome<Verdict>> {
  return outcomeOf(() => judge(text));
}
