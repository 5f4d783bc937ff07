/** A figure before it is drawn. The same one gives the SVG file, the CSV file and the view in a browser. */
import type { TopLevelSpec } from 'vega-lite';

export interface Chart {
  /** The files' name, without an extension. */
  name: string;
  /** For readers who cannot see it. */
  description: string;
  /** All the values that it shows are one table, in `data.values`. */
  spec: TopLevelSpec;
}

export function chart(name: string, description: string, spec: TopLevelSpec): Chart {
  return { name, description, spec };
}

export function tableOf({ spec }: Chart): object[] {
  return (spec.data as { values: object[] }).values;
}

/** Gives a layer of a chart the rows with these values of `kind`. */
export function ofKind(...kinds: string[]): { filter: { field: string; oneOf: string[] } }[] {
  return [{ filter: { field: 'kind', oneOf: kinds } }];
}
