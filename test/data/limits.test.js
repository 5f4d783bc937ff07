// Small files that would take gigabytes once unpacked.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { readTexts } from '../../dist/index.js';
import { savedCase } from '../support/cases.js';
import { scratchFile } from '../support/files.js';

const WORKBOOK = savedCase('costly/space-in-last-cell.xlsx');
const SHEET = 'xl/worksheets/sheet1.xml';

function withLastCell(t, cell, moreParts = {}) {
  const parts = unzipSync(readFileSync(WORKBOOK));
  const sheet = strFromU8(parts[SHEET]).replace(/<c r="XFD1048576".*?<\/c>/, cell);
  return scratchFile(t, 'a.xlsx', zipSync({ ...parts, [SHEET]: strToU8(sheet), ...moreParts }));
}

test('a space in a sheet’s last cell costs nothing, and a word there is refused by its place', async (t) => {
  const shared = (word) =>
    withLastCell(t, '<c r="XFD1048576" t="s"><v>1</v></c>', {
      'xl/sharedStrings.xml': strToU8(`<sst><si><t>a</t></si><si><t xml:space="preserve">${word}</t></si></sst>`),
    });
  for (const path of [WORKBOOK, shared(' ')])
    t.deepEqual(
      (await readTexts(path)).map(({ text }) => text),
      ['a b', 'c d'],
    );
  await t.throwsAsync(readTexts(shared('end')), { message: /reaches the cell XFD1048576.*limit of 20,000,000 cells/ });
});

test('a workbook is refused by the sizes in its index', async (t) => {
  const bytes = Buffer.from(zipSync({ [SHEET]: randomBytes(700_000) }));
  bytes.writeUInt32LE(600e6, bytes.lastIndexOf('PK\x01\x02') + 24);
  await t.throwsAsync(readTexts(scratchFile(t, 'a.xlsx', bytes)), { message: /limit of 500 MB once unpacked/ });
});

test('a Parquet file is refused by the limit that it passes', async (t) => {
  await t.throwsAsync(readTexts(savedCase('costly/30-million-rows.parquet')), { message: /limit of 5,000,000 rows/ });
  await t.throwsAsync(readTexts(savedCase('costly/dictionary-unpacks-to-5GB.parquet')), {
    message: /limit of 500 MB once unpacked/,
  });
});

test('a gzip file is refused by its true size, although its last part is small', async (t) => {
  const bomb = Buffer.concat(new Array(5000).fill(gzipSync(Buffer.alloc(1e6, 'a'))));
  await t.throwsAsync(readTexts(scratchFile(t, 'a.csv.gz', bomb)), { message: /limit of 500 MB once unpacked/ });
});

test('a gzip file of nothing but tiny rows is refused before they are parsed', async (t) => {
  const rows = Buffer.concat(new Array(60).fill(gzipSync('a\n'.repeat(1e6))));
  await t.throwsAsync(readTexts(scratchFile(t, 'a.csv.gz', rows)), { message: /limit of 5,000,000 rows/ });
});
