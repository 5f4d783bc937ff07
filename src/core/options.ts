/**
 * An option is declared once, as a zod schema with its default and, by `describe`, its help. The command line's flags,
 * the library's types and the settings that a folder records all follow from that.
 */
import { availableParallelism } from 'node:os';
import * as z from 'zod';
import { UserError } from './errors.js';
import { ignoreProgress, type ProgressListener } from './progress.js';
import { flagOf, quoted } from './words.js';

// Each schema's error text completes the sentence "--flag must be ...".
export function whole(least: number, most?: number): z.ZodInt {
  const error = most === undefined ? `a whole number of at least ${least}` : `a whole number from ${least} to ${most}`;
  return z
    .int({ error })
    .min(least, { error })
    .max(most ?? Number.MAX_SAFE_INTEGER, { error });
}

export function number(error: string, isAllowed: (value: number) => boolean): z.ZodNumber {
  return z.number({ error }).refine(isAllowed, { error });
}

export const positive = number('a number above 0', (value) => value > 0);

export const notNegative = number('a number of at least 0', (value) => value >= 0);

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
): z.ZodEnum<{ [Choice in Choices[number]]: Choice }> {
  return z.enum(choices, { error: `one of ${choices.join(', ')}` });
}

export const name = z.string({ error: 'a name or path' }).min(1, { error: 'a name or path' });

export const toggle = z.boolean({ error: 'true or false' });

const SAMPLE = { error: 'a whole number of at least 1, or "all"' };

export const sample = z.union([z.int(SAMPLE).min(1, SAMPLE), z.literal('all')], SAMPLE);

const NUMBERS = { error: 'from 1 to 20 numbers, none negative, such as 0.5,1' };

export const numbers = z.array(z.number(NUMBERS).nonnegative(NUMBERS), NUMBERS).min(1, NUMBERS).max(20, NUMBERS);

export const seed = whole(0).default(0).describe('The seed of all that is random');
export const threads = whole(1, 1024)
  .default(() => availableParallelism())
  .describe('Threads to use (default: all cores)');
export const onProgress = z
  .custom<ProgressListener>((value) => typeof value === 'function', { error: 'a function' })
  .default(() => ignoreProgress);

/** How a job runs. Neither changes its result. */
export interface Running {
  threads: number;
  onProgress: ProgressListener;
}

type Open<Shape> = {
  [Name in keyof Shape]: Shape[Name] extends z.ZodDefault<infer Inner> ? z.ZodOptional<Inner> : never;
};

/** For options whose defaults give way to a run's earlier settings. They stay undefined until `settle` fills them in. */
export function leftOpen<Shape extends Record<string, z.ZodDefault>>(shape: Shape): Open<Shape> {
  const entries = Object.entries(shape).map(([key, schema]) => [
    key,
    z.optional(schema.unwrap()).meta({ description: schema.description, default: schema.def.defaultValue }),
  ]);
  return Object.fromEntries(entries);
}

/** The settings to record: each from the options, or else from the earlier settings, or else its default. */
export function settle<Schema extends z.ZodObject>(
  schema: Schema,
  options: Partial<z.input<Schema>>,
  earlier: Partial<z.input<Schema>> = {},
): z.output<Schema> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return schema.parse({ ...earlier, ...Object.fromEntries(given) });
}

/** An option that would change nothing is more likely a mistake than meant. `reason` follows its flag. */
export function refuseIdle(given: object, names: readonly string[], reason: string): void {
  const [idle, value] =
    Object.entries(given).find(([name, value]) => names.includes(name) && value !== undefined) ?? [];
  if (idle) throw new UserError(`${flagOf(value === false ? `no-${idle}` : idle)} ${reason}.`);
}

export function parseOptions<Schema extends z.ZodObject>(schema: Schema, options: z.input<Schema>): z.output<Schema> {
  const parsed = schema.safeParse(options ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const flag = flagOf((options as Record<string, unknown>)[key] === false ? `no-${key}` : key);
    throw new UserError(`${flag} does not apply here. Leave it out.`);
  }
  if (issue.path.length === 0) throw new UserError("The options must be an object, such as { texts: 'texts.csv' }.");
  const option = String(issue.path[0]);
  const given = (options as Record<string, unknown> | undefined)?.[option];
  throw new UserError(
    `${flagOf(option)} must be ${issue.message}${given === undefined ? '' : `, not ${quoted(String(given))}`}.`,
  );
}
