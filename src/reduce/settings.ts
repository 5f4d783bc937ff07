/** The settings of a reduction. */
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { oneOf, seed, settle, toggle, whole } from '../core/options.js';
import { type Method, REDUCERS } from './reducers.js';

const METHODS = Object.keys(REDUCERS) as Method[];
export const USUAL_DIMS = 50;

export const reduceSettingsSchema = z.object({
  method: oneOf(METHODS).default('subspace').describe('The reducer'),
  dims: whole(1).default(USUAL_DIMS).describe('Dimensions to keep'),
  iterations: whole(0, 100).default(2).describe('Subspace iterations; 0 is a random projection'),
  seed,
  standardize: toggle.default(false).describe('Bring each coordinate to mean 0 and variance 1 first'),
});
export type ReduceSettings = z.output<typeof reduceSettingsSchema>;

/** The settings without those that their reducer does not read. */
export function relevantSettings({ dims, iterations, ...others }: ReduceSettings): Partial<ReduceSettings> {
  const { keepsAll, iterates } = REDUCERS[others.method];
  return { ...others, ...(!keepsAll && { dims }), ...(iterates && { iterations }) };
}

/** Fills in what the options leave open from the run's earlier reduction, or else from the defaults. */
export function reduceSettings(
  options: Partial<ReduceSettings>,
  width: number,
  earlier?: Partial<ReduceSettings>,
): ReduceSettings {
  const settings = settle(reduceSettingsSchema, options, earlier);
  const { method, dims, iterations, standardize } = settings;
  const { keepsAll, iterates, needsMeans } = REDUCERS[method];
  if (options.iterations !== undefined && !iterates) {
    const iterating = METHODS.filter((name) => REDUCERS[name].iterates).join(' or ');
    throw new UserError(`--iterations applies to --method ${iterating}, not ${method}. Leave it out.`);
  }
  if (!keepsAll && (options.dims ?? 0) > width)
    throw new UserError(`The states have ${width} dimensions, fewer than --dims ${options.dims}. Lower --dims.`);
  if (standardize && needsMeans) throw new UserError(`${method} ${needsMeans}, which --standardize removes. Drop one.`);
  return { ...settings, dims: keepsAll ? width : Math.min(dims, width), iterations: iterates ? iterations : 0 };
}
