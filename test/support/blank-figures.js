// Importing this leaves the figures of a test file blank, since drawing is most of a small command. Pages, their words and
// the figures' tables are made as ever. The file takes the place of Vega-Lite for all that is loaded later.
import { AsyncLocalStorage } from 'node:async_hooks';
import { register } from 'node:module';

const self = JSON.stringify(import.meta.url);
const hook = `export const resolve = (name, context, next) =>
  next(name === 'vega-lite' && context.parentURL !== ${self} ? ${self} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const vegaLite = new AsyncLocalStorage();

export const compile = (...given) => vegaLite.getStore()?.compile(...given) ?? { spec: {} };

/** Gives a command that does draw its figures. */
export function drawing(command) {
  return async (...given) => vegaLite.run(await import('vega-lite'), command, ...given);
}
