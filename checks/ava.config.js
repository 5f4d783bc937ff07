export default { files: ['checks/*.check.js'], workerThreads: false, serial: true, concurrency: 1, timeout: '8m' };
