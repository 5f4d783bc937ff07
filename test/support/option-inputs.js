// Small inputs on which every option has something to decide.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import Papa from 'papaparse';
import { range } from '../../dist/core/arrays.js';
import { seededRandom, shuffled } from '../../dist/core/random.js';
import { textFingerprint } from '../../dist/data/fingerprint.js';
import { writeHdf5, writeTensor } from '../../dist/io/hdf5.js';
import { readJson, TINY_BERT, TINY_ENCODER } from './files.js';
import { gaussianCloud } from './numbers.js';
import { sharedFolder } from './runs.js';

const folder = sharedFolder();

function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const TEXTS = 24;
const WORDS = 'star comet dough moon bread oven sky salt'.split(' ');
const random = seededRandom(0, 'options');
/** Odd rows tend to have longer sentences, so that there is something to learn. */
const sentence = (row) =>
  `The ${shuffled(WORDS, random)
    .slice(random() < (row % 2 ? 0.8 : 0.2) ? -4 : -2)
    .join(' ')}.`;
/** Each text has the five sentences that a study of them takes, and a letter that depends on the encoding. */
const [usual, others] = range(2).map(() =>
  range(TEXTS).map(
    (row) =>
      `Thé ${range(5)
        .map(() => sentence(row))
        .join(' ')
        .slice('The '.length)}`,
  ),
);
const labelOf = (row) => (row % 2 ? 'high' : 'low');
const labelled = (texts) => [['text', 'label'], ...texts.map((text, row) => [text, labelOf(row)])];
const table = (name, rows) => saved(`${name}.tsv`, Papa.unparse(rows, { delimiter: '\t', quotes: true }));

/** Beside each column that is found by its name stands another that could take its place. */
export const TABLE = table(
  'texts',
  usual.map((text, row) => ({
    id: `text-${row}`,
    label: labelOf(row),
    group: `pair-${row >> 1}`,
    text,
    serial: `serial-${row}`,
    topic: row % 7 < 3 ? 'high' : 'low',
    batch: `batch-${(row + 1) >> 1}`,
    reply: others[row],
    word: 'Thé',
    level: (row >> 1) % 2,
    month: row >> 1,
  })),
);
export const OTHER_TABLE = table('others', labelled(others));
/** Its texts are short enough for a tiny decoder to read to their end. */
export const PROMPTS = table('prompts', labelled(usual.map((text) => text.slice(0, text.indexOf('.')))));
export const UNEVEN_TABLE = table(
  'uneven',
  labelled(usual).filter((_, row) => row % 6 !== 1),
);
/** Its labels belong to regions, one of which is NA. */
export const REGIONS_TABLE = table(
  'regions',
  usual.map((text, row) => ({
    text,
    label: labelOf(row),
    region: row % 12 < 2 ? 'NA' : `R${'ABCDEFGHIJKL'[row % 12]}`,
    side: row % 2 ? 'EU' : 'NA',
  })),
);
/** Only its texts stand in quotation marks. */
export const QUOTED_TABLE = saved(
  'quoted.tsv',
  ['text\tlabel', ...usual.map((text, row) => `"${text}"\t${labelOf(row)}`)].join('\n'),
);
/** Its first row serves as a header or as a text, and gives the columns the names that they have without one. */
export const NUMBERED_TABLE = table('numbered', [[1, 2], ...usual.map((text, row) => [text, 2 + (row % 2)])]);
/** It has a column of texts for each of three classes. */
export const WIDE_TABLE = table(
  'wide',
  usual.slice(TEXTS / 2).map((low, row) => ({ low, high: usual[row], middle: others[row] })),
);

/** The smallest .xlsx file with these sheets, each a list of rows of texts. */
function workbook(sheets) {
  const each = (values, write) => values.map(write).join('');
  const cell = (row) => (text, column) => `<c r="${'AB'[column]}${row + 1}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const rowsOf = (name) => each(sheets[name], (cells, row) => `<row r="${row + 1}">${each(cells, cell(row))}</row>`);
  const [names, office] = [Object.keys(sheets), 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'];
  const entries = each(names, (name) => `<sheet name="${name}" r:id="${name}"/>`);
  const links = each(names, (name) => `<Relationship Id="${name}" Type="${office}/worksheet" Target="${name}.xml"/>`);
  const files = [
    ['xl/workbook.xml', `<workbook xmlns:r="${office}"><sheets>${entries}</sheets></workbook>`],
    ['xl/_rels/workbook.xml.rels', `<Relationships>${links}</Relationships>`],
    ...names.map((name) => [`xl/${name}.xml`, `<worksheet><sheetData>${rowsOf(name)}</sheetData></worksheet>`]),
  ];
  return zipSync(Object.fromEntries(files.map(([name, xml]) => [name, strToU8(xml)])));
}

export const WORKBOOK = saved('texts.xlsx', workbook({ first: labelled(usual), second: labelled(others) }));
export const LEXICON = saved('lexicon.tsv', 'sky\tstar\tcomet\tmoon\n');

/** A copy of a model, with one of its JSON files changed or added. */
function modelWith(name, model, file, contents) {
  cpSync(model, join(folder, name), { recursive: true });
  saved(join(name, file), JSON.stringify(contents));
  return join(folder, name);
}

const config = readJson(TINY_BERT, 'config.json');
/** It has one block, which is quick to compile and to analyse. */
export const MODEL = modelWith('model', TINY_BERT, 'config.json', { ...config, num_hidden_layers: 1 });
export const OTHER_MODEL = modelWith('other', MODEL, 'config.json', { ...config, num_hidden_layers: 2 });
/** It has learnt one of the texts. */
export const LEARNER = modelWith('learner', MODEL, 'seen-texts.json', [textFingerprint(usual[0])]);

const tokenizer = readJson(TINY_ENCODER, 'tokenizer.json');
const { vocab } = tokenizer.model;
[vocab.star, vocab.the] = [vocab.the, vocab.star];
export const OTHER_ENCODER = modelWith('encoder', TINY_ENCODER, 'tokenizer.json', tokenizer);

const [points, otherPoints] = [0, 1].map((seed) => gaussianCloud(16, 3, seed));
const lines = (name, rows) => saved(`${name}.csv`, rows.join('\n'));
const distance = (from, to) => Math.hypot(...from.map((value, axis) => value - to[axis]));

/** Its first row serves as a header or as a point. */
export const CLOUD = lines('cloud', ['1,2,3', ...points]);
export const OTHER_CLOUD = lines('other-cloud', otherPoints);
export const NAMED_CLOUD = lines('named-cloud', ['id,x,y,z', ...points.map((point, row) => [`é${row}`, ...point])]);
export const DISTANCES = lines(
  'distances',
  points.map((from) => points.map((to) => distance(from, to))),
);
export const WEIGHTS = lines(
  'weights',
  otherPoints.map(([value]) => value ** 2),
);

async function states(name, layers, texts) {
  const [shape, path] = [[layers, texts, 60], join(folder, `${name}.h5`)];
  const data = Float64Array.from(gaussianCloud(layers * texts, shape[2]).flat());
  await writeHdf5(path, (file) => void writeTensor(file, 'states', { shape, data }));
  return path;
}

/** It has one layer, with a state for each row of a table. */
export const STATES = await states('states', 1, TEXTS);
export const ONE_MORE_STATE = await states('more-states', 1, TEXTS + 1);
/** Either of its first two axes could be the layers. */
export const CUBE = await states('cube', 2, 3);

const PLACES = 'the and star dough lit par'.split(' ');
/** Each word is one token of the tiny GPT-2, and has a place on a cycle. */
export const RING_ROWS = ['A {} is', 'B {} or', 'C {} to', 'D {} in a'].flatMap((frame, template) =>
  PLACES.map((word, place) => ({
    text: frame.replace('{}', word),
    word,
    place,
    turn: [0, 2, 4, 1, 3, 5][place],
    frame: `f${template}`,
  })),
);
export const RING_TABLE = table(
  'ring',
  RING_ROWS.map((row, at) => ({ ...row, third: `t${at >> 3}` })),
);
