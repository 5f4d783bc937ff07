import { readFileSync, statfsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { NODE_FLAGS } from './test/support/node-flags.js';

// These folders hold the long files. They start first, so that short ones fill the cores at the end.
const isLong = (file) =>
  Number(/test[\\/](commands|report|serve|released|topology|analysis|explain|detect)/.test(file));

/** Commands write and sync many small files, which is quicker in memory. A container's may be small, or run no scripts. */
function hasRoomInMemory() {
  if (process.platform !== 'linux') return false;
  if (!/ \/dev\/shm tmpfs rw(?!\S*noexec)/.test(readFileSync('/proc/mounts', 'utf8'))) return false;
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize > 2e9;
}

export default {
  environmentVariables: !process.env.TMPDIR && hasRoomInMemory() ? { TMPDIR: '/dev/shm' } : {},
  files: ['test/**/*.test.js'],
  // ONNX Runtime is a native addon, so each test file gets a process and not a thread.
  workerThreads: false,
  // Some files mostly wait, so one more runs than there are cores.
  concurrency: availableParallelism() + 1,
  nodeArguments: NODE_FLAGS,
  sortTestFiles: (first, second) => isLong(second) - isLong(first) || first.localeCompare(second),
  timeout: '3m',
};
