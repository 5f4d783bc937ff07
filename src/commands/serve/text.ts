import { commandOutput, type Runnable } from '../terminal.js';
import { serveSchema } from './options.js';

export default {
  schemas: [serveSchema],
  async run(options) {
    const { url, close } = await (await import('./serve.js')).serve(options as { model: string[] });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
    return commandOutput({ url }, `Listening on ${url}. Stop with Ctrl-C.`);
  },
} satisfies Runnable;
