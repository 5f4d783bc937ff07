// Three files run side by side, each one test at a time. Those that wait much start first, so that no core idles.
const waitsMuch = (file) => Number(/(package|slurm)\.check\.js$/.test(file));

export default {
  files: ['checks/*.check.js'],
  workerThreads: false,
  concurrency: 3,
  sortTestFiles: (first, second) => waitsMuch(second) - waitsMuch(first) || first.localeCompare(second),
  timeout: '8m',
};
