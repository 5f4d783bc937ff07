/** Reads Apache Parquet, with the class names of Hugging Face datasets. */

import { Piscina } from 'piscina';
import * as z from 'zod';
import { errorMessage, UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package.js';
import { MAX_BYTES, tooLarge } from '../../io/text.js';
import type { ParquetOutcome, ParquetTask } from '../parquet-worker.js';
import { MAX_ROWS, type Table, tooManyRows } from '../table.js';

/** This is many times what a sound file takes to read. */
const DEADLINE_MS = { always: 15_000, perByte: 0.005 };

const datasetSchema = z.object({ info: z.object({ features: z.record(z.string(), z.unknown()) }) });
const classLabelSchema = z.object({ _type: z.literal('ClassLabel'), names: z.array(z.string()) });
/** The `datasets` library stores this for a text without a label, such as one of a hidden test set. */
const NO_LABEL = -1;

/** Reads the names of each column's classes, which the `datasets` library keeps in the file's metadata. */
function classNamesIn(source: string, metadata: string | undefined): Map<string, string[]> {
  let document: unknown;
  try {
    document = JSON.parse(metadata ?? '{}');
  } catch {
    throw new UserError(`${source} has Hugging Face metadata that is not valid JSON. Save or copy it again.`);
  }
  const features = Object.entries(datasetSchema.safeParse(document).data?.info.features ?? {});
  return new Map(
    features.flatMap(([column, feature]) => {
      const { data } = classLabelSchema.safeParse(feature);
      return data ? [[column, data.names]] : [];
    }),
  );
}

function namedClass(cell: unknown, names: string[] | undefined): unknown {
  if (!names || (typeof cell !== 'bigint' && typeof cell !== 'number')) return cell;
  return Number(cell) === NO_LABEL ? null : (names[Number(cell)] ?? cell);
}

export async function parseParquet(source: string, bytes: Buffer): Promise<Table> {
  const filename = packageFile('dist/data/parquet-worker.js').href;
  const thread = new Piscina<ParquetTask, ParquetOutcome>({ filename, maxThreads: 1, execArgv: [] });
  const signal = AbortSignal.timeout(Math.ceil(DEADLINE_MS.always + DEADLINE_MS.perByte * bytes.length));
  const task = { file: new Uint8Array(bytes).buffer, mostBytes: MAX_BYTES, mostRows: MAX_ROWS };
  const outcome = await thread
    .run(task, { name: 'decodeParquet', signal })
    .catch((error) => {
      const cause = signal.aborted ? 'reading it does not end' : errorMessage(error);
      throw new UserError(`${source} is no whole Parquet file (${cause}). Save or copy it again.`);
    })
    .finally(() => thread.destroy());
  if ('tooManyRows' in outcome) throw tooManyRows(source);
  if ('tooManyBytes' in outcome) throw tooLarge(source, true);
  const { columns } = outcome;
  const classNames = classNamesIn(source, outcome.huggingFace);
  const rows = outcome.rows.map((cells, row) => ({
    place: `row ${row + 1}`,
    cells: cells.map((cell, column) => namedClass(cell, classNames.get(columns[column]))),
  }));
  return { source, columns, rows, classNames };
}
