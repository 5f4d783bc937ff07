import { once } from 'node:events';
import { jsonParts } from '../commands/json.js';

export async function printJson(value: unknown): Promise<void> {
  const { stdout } = process;
  for (const part of jsonParts(value)) {
    // A reader that has stopped early closes the stream instead of draining it.
    if (!stdout.write(part) && !stdout.destroyed) await once(stdout, 'drain').catch(() => {});
    if (stdout.destroyed) return;
  }
  stdout.write('\n');
}
