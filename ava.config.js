// ONNX Runtime is a native addon, so each test file gets a process and not a thread.
export default { files: ['test/**/*.test.js'], workerThreads: false, timeout: '3m' };
