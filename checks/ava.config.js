import { NODE_FLAGS } from '../test/support/node-flags.js';

// Two files run side by side, each one test at a time. The longest start first.
const isLongest = (file) => Number(file.endsWith('package.check.js'));

export default {
  files: ['checks/*.check.js'],
  workerThreads: false,
  nodeArguments: NODE_FLAGS,
  concurrency: 2,
  sortTestFiles: (first, second) => isLongest(second) - isLongest(first) || first.localeCompare(second),
  timeout: '8m',
};
