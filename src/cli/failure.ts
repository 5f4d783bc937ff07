import { printable } from '../commands/terminal.js';
import { errorCode, errorMessage, UserError } from '../core/errors.js';

/** Prints one line on standard error, and sets the exit status. */
export function reportFailure(error: unknown): void {
  const isDiskFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(error) ?? '');
  const message = isDiskFull
    ? 'The disk is full, or a quota is reached. Make room and run the command again: it resumes.'
    : errorMessage(error);
  console.error(process.env.BETTISCOPE_DEBUG ? error : `bettiscope: ${printable(message)}`);
  process.exitCode = error instanceof UserError ? 2 : 1;
}
