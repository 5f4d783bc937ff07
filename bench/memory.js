// Peak memory of extraction for 300 and 3,000 texts.
import { join } from 'node:path';
import { readTexts } from '../dist/index.js';
import { bettiscope, dataFile, scratch, target, writeJsonLines } from './support.js';

const abstracts = (await readTexts(dataFile('texts/abstracts.csv'))).map(({ text }) => ({ text }));
// There are 2,000 abstracts. The openings of half of them make up the number.
const openings = abstracts.slice(0, 1000).map(({ text }) => ({ text: text.slice(0, 200) }));

for (const texts of [abstracts.slice(0, 300), [...abstracts, ...openings]]) {
  const file = writeJsonLines('texts.jsonl', texts);
  const { gigabytes } = bettiscope('extract', file, '--out', join(scratch, `run-${texts.length}`));
  target(`Peak memory for ${texts.length} texts, GB`, gigabytes, 1.5);
}
