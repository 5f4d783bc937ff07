/** A command's flags, as its schemas declare them. Values are only converted here, and the schemas check them. */

import * as z from 'zod';
import { positionsByKey } from '../core/arrays.js';
import { toggle } from '../core/options.js';

/** Only the command line takes these. */
export const printingSchema = z.object({
  json: toggle.describe('Print the result as one JSON document'),
  quiet: toggle.describe('Print no progress or notes'),
});

export interface Flag {
  option: string;
  help: string;
  isToggle: boolean;
  /** Makes the option's value from all the values that the flag was given. */
  convert(values: unknown[]): unknown;
}

/** A schema, and those that it wraps, from the outside in. */
function layersOf(schema: z.ZodType): z.ZodType[] {
  const { innerType } = schema.def as { innerType?: z.ZodType };
  return [schema, ...(innerType ? layersOf(innerType) : [])];
}

/** What is not a number stays text, so that the error can quote it. */
function numberOrText(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

function converterOf(schema: z.ZodType): (text: string) => unknown {
  if (schema instanceof z.ZodArray) return (text) => text.split(',').map(converterOf(schema.element as z.ZodType));
  if (schema instanceof z.ZodUnion) return converterOf(schema.options[0] as z.ZodType);
  return schema instanceof z.ZodNumber || schema instanceof z.ZodLiteral ? numberOrText : String;
}

function flagFor(option: string, schema: z.ZodType): Flag[] {
  const layers = layersOf(schema);
  const [meta, inner] = [
    Object.assign({}, ...layers.map((layer) => layer.meta()).reverse()),
    layers[layers.length - 1],
  ];
  if (!meta.description) return [];
  const isToggle = inner instanceof z.ZodBoolean;
  const usual = layers.find((layer) => layer instanceof z.ZodDefault)?.def.defaultValue ?? meta.default;
  const [help, ownDefault] = meta.description.split(/ (?=\(default)/);
  const choices = inner instanceof z.ZodEnum ? `: ${inner.options.join(', ')}` : '';
  const shownDefault = ownDefault ?? (isToggle || usual === undefined ? '' : `(default ${usual})`);
  // Any flag can be given with --no-, and its schema says whether that is allowed.
  const convertOne = (value: unknown): unknown =>
    typeof value === 'boolean' ? value : converterOf(inner)(String(value));
  return [
    {
      option,
      help: `${help}${choices} ${shownDefault}`.trim(),
      isToggle,
      convert: (values) => (meta.repeatable ? values.map(convertOne) : convertOne(values.at(-1))),
    },
  ];
}

/** A flag that means one thing in one schema and another in the next has the help of both. */
export function flagsOf(schemas: readonly z.ZodObject[]): Flag[] {
  const flags = schemas.flatMap(({ shape }) => Object.entries(shape).flatMap((entry) => flagFor(...entry)));
  return Array.from(positionsByKey(flags.map(({ option }) => option)).values(), (places) => ({
    ...flags[places[0]],
    help: [...new Set(places.map((place) => flags[place].help))].join('. '),
  }));
}
