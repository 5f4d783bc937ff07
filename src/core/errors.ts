/** A fault in the user's input or flags. Its message is one line that names the cause and the remedy. */
export class UserError extends Error {
  override name = 'UserError';
}

export function falseIfUserError(error: unknown): false {
  if (error instanceof UserError) return false;
  throw error;
}

/** Returns the system's error code, such as `ENOENT`, if there is one. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
