/** Finds where a text's sentences begin. */
import sbd from 'sbd';

const LETTER = /[\p{L}\p{N}]/gu;
/** sbd misses these breaks: an empty line, and the stops of Chinese, Japanese and Hindi with their closing marks. */
const HARD_BREAK = /\n[^\S\n]*\n|[。！？।]+[\p{Pe}\p{Pf}]*/gu;

/** sbd drops spaces and some punctuation, but no letter or digit, so those locate its sentences. */
function startsWithin(passage: string): number[] {
  const letters = Array.from(passage.matchAll(LETTER), ({ index }) => index);
  const starts = [0];
  let passed = 0;
  for (const sentence of sbd.sentences(passage)) {
    const count = sentence.match(LETTER)?.length ?? 0;
    if (passed > 0 && count > 0) {
      // An opening quote or bracket belongs to the sentence that it opens.
      let start = letters[passed];
      while (start > letters[passed - 1] && /\S/.test(passage[start - 1])) start--;
      starts.push(start > letters[passed - 1] ? start : letters[passed]);
    }
    passed += count;
  }
  return starts;
}

/** Returns rising offsets from 0. A single line break ends no sentence, since many files wrap their lines. */
export function sentenceStarts(text: string): number[] {
  const breaks = [0, ...Array.from(text.matchAll(HARD_BREAK), (found) => found.index + found[0].length)];
  return breaks.flatMap((from, index) =>
    startsWithin(text.slice(from, breaks[index + 1])).map((start) => from + start),
  );
}
