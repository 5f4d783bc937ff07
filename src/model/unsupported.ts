/** Keys of a checkpoint that change what Python computes, and that Bettiscope refuses by name. */
import * as z from 'zod';

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** The schema of a key that may only be absent, off or empty. `feature` is what any other value asks for. */
export function unsupported(feature: string, remedy = ''): z.ZodOptional<z.ZodType<unknown>> {
  return z.custom(isEmpty, `${feature} is not supported${remedy}`).optional();
}
