#!/usr/bin/env node
import { errorCode } from '../core/errors.js';
import { reportFailure } from './failure.js';
import { runCommandLine } from './parser.js';

// A reader such as `head` may stop early; that is no failure.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
});
// Progress that no one reads any more must not end the work.
process.stderr.on('error', () => {});
// Unheard, this signal of a file-size limit would end the process before the failed write can be explained.
process.on('SIGXFSZ', () => {});

try {
  await runCommandLine(process.argv.slice(2));
} catch (error) {
  reportFailure(error);
}
