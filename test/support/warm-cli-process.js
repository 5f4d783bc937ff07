// The process behind warm-cli.js.
import { reportFailure } from '../../dist/cli/failure.js';
import { runCommandLine } from '../../dist/cli/parser.js';

const home = process.cwd();

process.on('disconnect', () => process.exit());
process.on('message', async ({ args, cwd, env }) => {
  const printed = { stdout: '', stderr: '' };
  for (const stream of Object.keys(printed)) {
    process[stream].isTTY = false;
    process[stream].write = (text) => {
      printed[stream] += text;
      return true;
    };
  }
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.exitCode = 0;
  await runCommandLine(args).catch(reportFailure);
  process.chdir(home);
  for (const stream of Object.keys(printed)) delete process[stream].write;
  process.send({ status: process.exitCode, ...printed });
});
