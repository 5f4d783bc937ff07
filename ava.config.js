import { NODE_FLAGS } from './test/support/node-flags.js';

// ONNX Runtime is a native addon, so each test file gets a process and not a thread.
export default { files: ['test/**/*.test.js'], workerThreads: false, nodeArguments: NODE_FLAGS, timeout: '3m' };
