import { commandOutput, type Runnable } from '../terminal.js';
import { featuresSchema } from './options.js';

export default {
  schemas: [featuresSchema],
  async run(options, texts) {
    const { features, featuresCsv } = await import('./features.js');
    const result = await features({ ...options, texts });
    return commandOutput(result, result.file ? `Features: ${result.file}` : featuresCsv(result.rows).trim());
  },
} satisfies Runnable;
