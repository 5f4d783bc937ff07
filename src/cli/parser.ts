/** Arguments to a command, and its result to standard output. */
import yargs, { type Argv } from 'yargs';
import { UserError } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import { flagOf } from '../workflows/options.js';
import { COMMANDS, COMMON_FLAGS, type Command } from './commands.js';
import { convertFlag, FLAGS, type FlagName } from './flags.js';
import { ProgressDisplay } from './progress.js';

function argumentName({ argument }: Command): string {
  return argument.slice(1, -1);
}

function flagsOf(command: Command): [name: FlagName, key: string][] {
  return [...command.flags, ...COMMON_FLAGS].map((name) => [name, flagOf(name).slice(2)]);
}

function declare(parser: Argv, command: Command): Argv {
  // Without nargs, yargs takes a lone "-", which means standard input, for a flag.
  parser.positional(argumentName(command), { type: 'string' }).nargs(argumentName(command), 1);
  for (const [name, key] of flagsOf(command)) {
    const { kind } = FLAGS[name];
    const help = command.ownHelp?.[name] ?? FLAGS[name].help;
    // Numbers are taken as text, because yargs would turn a bad one into NaN.
    parser.option(
      key,
      kind === 'toggle' ? { type: 'boolean', describe: help } : { type: 'string', requiresArg: true, describe: help },
    );
  }
  return parser;
}

async function execute(command: Command, parsed: Record<string, unknown>): Promise<void> {
  const given = flagsOf(command).filter(([, key]) => parsed[key] !== undefined);
  const { json, quiet, ...options } = Object.fromEntries(
    given.map(([name, key]) => [name, convertFlag(FLAGS[name], parsed[key])]),
  );
  const display = new ProgressDisplay();
  try {
    const output = await command.run(parsed[argumentName(command)] as string, {
      ...options,
      ...(!quiet && { onProgress: display.listener }),
    });
    display.close();
    // JSON has no infinity, and writes a death that never comes as null.
    process.stdout.write(`${json ? JSON.stringify(output.json()) : output.text()}\n`);
  } finally {
    display.close();
  }
}

export async function runCommandLine(args: string[]): Promise<void> {
  const names = COMMANDS.map(({ name }) => name);
  const command = COMMANDS.find(({ name }) => args.includes(name));
  const parser = yargs(args)
    .scriptName('bettiscope')
    .usage('$0 <command> [options]\n\nSee what each layer of BERT does to the shape of a set of texts.')
    .parserConfiguration({ 'camel-case-expansion': false, 'dot-notation': false, 'duplicate-arguments-array': false })
    .locale('en')
    .updateStrings({ string: 'value', boolean: 'switch' })
    .version(VERSION)
    .alias('help', 'h')
    .wrap(Math.min(120, process.stdout.columns || 120))
    .strict()
    .demandCommand(1, `Name a command: ${names.join(', ')}`)
    .fail((message, error) => {
      if (!message) throw error;
      const cause =
        message.startsWith('Not enough non-option') && command ? `${command.name} needs ${command.argument}` : message;
      throw new UserError(`${cause}. See "bettiscope ${command ? `${command.name} ` : ''}--help".`);
    });
  for (const each of COMMANDS) {
    parser.command(
      `${each.name} ${each.argument}`,
      each.help,
      (inner) => declare(inner, each),
      (parsed) => execute(each, parsed),
    );
  }
  await parser.parseAsync();
}
