import { NODE_FLAGS } from './test/support/node-flags.js';

// These folders hold the long files. They start first, so that short ones fill the cores at the end.
const isLong = (file) => Number(/test[\\/](commands|report|store|serve|released)/.test(file));

export default {
  files: ['test/**/*.test.js'],
  // ONNX Runtime is a native addon, so each test file gets a process and not a thread.
  workerThreads: false,
  nodeArguments: NODE_FLAGS,
  sortTestFiles: (first, second) => isLong(second) - isLong(first) || first.localeCompare(second),
  timeout: '3m',
};
