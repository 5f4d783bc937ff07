/**
 * Environment variables for native libraries. In a worker thread `process.env` is a copy that native code never sees,
 * so there the main thread is asked to set them.
 */
import { isMainThread } from 'node:worker_threads';
import { UserError } from '../core/errors.js';

/** The inspector's channel within the process opens no port, and reaches even a main thread that is busy. */
async function evaluateOnMainThread(expression: string): Promise<void> {
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connectToMainThread();
  // An awaited answer alone would not keep this thread alive.
  const keepAlive = setInterval(() => {}, 1000);
  try {
    const { exceptionDetails } = await session.post('Runtime.evaluate', { expression });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
  } finally {
    clearInterval(keepAlive);
    session.disconnect();
  }
}

/** Sets each variable that the user has not. Await it before the library starts. */
export async function setNativeDefaults(defaults: Record<string, string>): Promise<void> {
  const missing = Object.keys(defaults).filter((name) => process.env[name] === undefined);
  const values = Object.fromEntries(Object.keys(defaults).map((name) => [name, process.env[name] ?? defaults[name]]));
  if (!isMainThread) {
    const expression = `for (const [name, value] of ${JSON.stringify(Object.entries(values))}) process.env[name] ??= value`;
    await evaluateOnMainThread(expression).catch((cause) => {
      if (missing.length === 0) return;
      const settings = missing.map((name) => `${name}=${defaults[name]}`).join(' ');
      throw new UserError(`This Node lets no worker thread set variables for native code. Start it with ${settings}.`, {
        cause,
      });
    });
  }
  Object.assign(process.env, values);
}
