/** Constituent parses by Link Grammar's `link-parser`. */
import { execFile } from 'node:child_process';
import { errorCode, UserError } from '../core/errors.js';
import { parseTree, type Tree } from './trees.js';

/** Only whole parses: none that skips words, guesses spellings or is patched together after a timeout. */
const ARGUMENTS = [
  'en',
  '-constituents=3',
  '-graphics=0',
  '-verbosity=0',
  '-null=0',
  '-panic=0',
  '-spell=0',
  '-limit=100',
];
/** A setting that the parser answers on a line of its own, and that so parts the sentences' output. */
const MARK = { command: '!limit=100', answer: /^limit set to 100$/m };
/** Longer sentences are left unparsed, so that the result does not depend on a clock. */
const LIMITS = { tokens: 60, bytes: 1000 };

function isParsable(sentence: string): boolean {
  const tokens = sentence.match(/[\p{L}\p{N}]+|\S/gu)?.length ?? 0;
  return tokens <= LIMITS.tokens && Buffer.byteLength(sentence) <= LIMITS.bytes;
}

function runParser(input: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const parser = execFile('link-parser', ARGUMENTS, { maxBuffer: Infinity }, (error, output) => {
      if (errorCode(error) === 'ENOENT')
        reject(
          new UserError(
            'Link Grammar’s link-parser is not on the PATH. Install it, as by "apt-get install link-grammar".',
          ),
        );
      else if (error)
        reject(
          new Error(
            `link-parser failed (${error.signal ?? error.code}). Check that its English dictionary is installed.`,
          ),
        );
      else resolve(output);
    });
    // If it ends early, the callback says why.
    parser.stdin?.on('error', () => {}).end(input);
  });
}

/** A tree for each sentence that the grammar accepts. */
export async function parseSentences(sentences: readonly string[]): Promise<(Tree | undefined)[]> {
  // The space keeps a sentence from being read as a command or a comment.
  const lines = sentences.map((sentence) => (isParsable(sentence) ? ` ${sentence.replace(/\p{Cc}/gu, ' ')}` : ''));
  const output = await runParser([...lines.flatMap((line) => [line, MARK.command]), ''].join('\n'));
  // The first answer is to the same setting among the arguments, and the last part is the farewell.
  const parts = output.split(MARK.answer).slice(1, -1);
  if (parts.length !== sentences.length)
    throw new Error('link-parser did not answer for every sentence. Check its version.');
  return parts.map((part) => parseTree(/^\(.*/m.exec(part)?.[0] ?? ''));
}
