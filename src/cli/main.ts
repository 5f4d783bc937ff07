#!/usr/bin/env node
import { errorCode, errorMessage, UserError } from '../core/errors.js';
import { runCommandLine } from './parser.js';
import { printable } from './terminal.js';

// A reader such as `head` may stop early; that is no failure.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
});

try {
  await runCommandLine(process.argv.slice(2));
} catch (error) {
  const isDiskFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(error) ?? '');
  const message = isDiskFull
    ? 'The disk is full, or a quota is reached. Make room and run the command again: it resumes.'
    : errorMessage(error);
  console.error(process.env.BETTISCOPE_DEBUG ? error : `bettiscope: ${printable(message)}`);
  process.exitCode = error instanceof UserError ? 2 : 1;
}
