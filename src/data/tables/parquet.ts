/** Apache Parquet. */
import { Piscina } from 'piscina';
import { errorMessage, UserError } from '../../core/errors.js';
import { PACKAGE_ROOT } from '../../core/version.js';
import { MAX_BYTES } from '../../io/text.js';
import type { decodeParquet } from '../parquet-worker.js';
import type { Table } from '../table.js';

/** Many times what a sound file takes. */
const DEADLINE_MS = { always: 15_000, perByte: 0.005 };

export async function parseParquet(source: string, bytes: Buffer): Promise<Table> {
  const filename = new URL('dist/data/parquet-worker.js', PACKAGE_ROOT).href;
  const thread = new Piscina({ filename, maxThreads: 1, execArgv: [] });
  const signal = AbortSignal.timeout(Math.ceil(DEADLINE_MS.always + DEADLINE_MS.perByte * bytes.length));
  const table: Awaited<ReturnType<typeof decodeParquet>> = await thread
    .run({ file: new Uint8Array(bytes).buffer, mostBytes: MAX_BYTES }, { name: 'decodeParquet', signal })
    .catch((error) => {
      const cause = signal.aborted ? 'reading it does not end' : errorMessage(error);
      throw new UserError(`${source} is no whole Parquet file (${cause}). Save or copy it again.`);
    })
    .finally(() => thread.destroy());
  if (!table) throw new UserError(`${source} is over the limit of 500 MB once unpacked. Split it.`);
  return { source, columns: table.columns, rows: table.rows.map((cells, row) => ({ place: `row ${row + 1}`, cells })) };
}
