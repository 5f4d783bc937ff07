/** Checks an .xlsx archive before its reader, which fills in every cell up to the farthest one that holds anything. */
import { strFromU8, strToU8, type UnzipFileInfo, unzipSync, zipSync } from 'fflate';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { MAX_BYTES, tooLarge } from '../../io/text.js';

/** Even 500 MB of XML cannot fill this many cells, so only a stray cell far from the table exceeds it. */
const MAX_CELLS = 20e6;

const SHEET = /^xl\/worksheets\/[^/]+\.xml$/;
/** These also match up to the end of the file, so that a damaged one is still searched only once. */
const FILLED_CELL = /<(?:\w+:)?c (?=[^<>]*\br="([A-Z]+)(\d+)")([^<>]*)(?<!\/)>(.*?)(?:<\/(?:\w+:)?c>|$)/gs;
const SHARED_STRING = /<(?:\w+:)?si(?:\/>|>(.*?)(?:<\/(?:\w+:)?si>|$))/gs;
/** Matches a formula whose value was never saved. */
const BARE_FORMULA = /^<f\b[^<]*(?:<\/f>)?(?:<v ?\/>|<v><\/v>)?$/;

export interface Workbook {
  /** The archive is packed again, without the cells that hold only spaces. */
  bytes: Buffer;
  /** These cells hold an error such as #NAME?, or an uncalculated formula. The reader gives both as empty. */
  valueless: string[];
}

function contentOf(xml: string): string {
  return xml.replace(/<[^<>]*>/g, '').trim();
}

export function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0);
}

function unpack(source: string, bytes: Buffer): Record<string, Uint8Array> {
  const isRead = ({ name }: UnzipFileInfo): boolean => /\.(xml|rels)$/.test(name);
  let size = 0;
  // This pass reads only the archive's index, and no part is later given more room than the index claims for it.
  unzipSync(bytes, {
    filter(part) {
      if (isRead(part)) size += part.originalSize;
      return false;
    },
  });
  if (size > MAX_BYTES) throw tooLarge(source, true);
  return unzipSync(bytes, { filter: isRead });
}

export function checkWorkbook(source: string, bytes: Buffer): Workbook {
  const parts = unpack(source, bytes);
  const shared = strFromU8(parts['xl/sharedStrings.xml'] ?? new Uint8Array());
  const isBlankString = Array.from(shared.matchAll(SHARED_STRING), ([, xml = '']) => contentOf(xml) === '');
  const valueless: string[] = [];
  let cells = 0;
  for (const name of Object.keys(parts).filter((part) => SHEET.test(part))) {
    let [rows, columns] = [0, 0];
    const keepIfFilled = (cell: string, letters: string, row: string, attributes: string, xml: string): string => {
      if (attributes.includes('t="e"') || BARE_FORMULA.test(xml)) valueless.push(letters + row);
      const content = contentOf(xml);
      if (content === '' || (attributes.includes('t="s"') && isBlankString[Number(content)])) return '';
      [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnNumber(letters))];
      if (cells + rows * columns > MAX_CELLS)
        throw new UserError(
          `${source} reaches the cell ${letters}${row}, and so is over the limit of ${counted(MAX_CELLS, 'cell')}. Clear what lies outside the table, or save it as CSV.`,
        );
      return cell;
    };
    parts[name] = strToU8(strFromU8(parts[name]).replace(FILLED_CELL, keepIfFilled));
    cells += rows * columns;
  }
  return { bytes: Buffer.from(zipSync(parts, { level: 0 }).buffer), valueless };
}
