/** Arguments to a command, and its result to standard output. */
import yargs, { type Arguments, type Argv } from 'yargs';
import { UserError } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import { flagOf } from '../core/words.js';
import { COMMANDS, COMMON_FLAGS, type Command } from './commands.js';
import { convertFlag, FLAGS, type FlagName } from './flags.js';
import { printJson } from './json.js';
import { ProgressDisplay } from './progress.js';

function flagsOf(command: Command): [name: FlagName, key: string][] {
  const common = COMMON_FLAGS.filter((name) => !command.lacks?.includes(name));
  return [...command.flags, ...common].map((name) => [name, flagOf(name).slice(2)]);
}

function baseParser(args: string[], helpCommand: string): Argv {
  return yargs(args)
    .scriptName('bettiscope')
    .parserConfiguration({
      'camel-case-expansion': false,
      'dot-notation': false,
      'parse-positional-numbers': false,
    })
    .locale('en')
    .updateStrings({ string: 'value', boolean: 'switch' })
    .version(VERSION)
    .alias('help', 'h')
    .wrap(Math.min(120, process.stdout.columns || 120))
    .fail((message, error) => {
      throw message ? new UserError(`${message}. See "${helpCommand} --help".`) : error;
    });
}

/** A parser of its own, since yargs lays out the whole help text each time that it runs one of its commands. */
function commandParser(command: Command, args: string[]): Argv {
  const { name, argument, help } = command;
  const parser = baseParser(args, `bettiscope ${name}`)
    .usage(`bettiscope ${name} ${argument}\n\n${help}`)
    .strictOptions();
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

async function execute(command: Command, parsed: Arguments): Promise<void> {
  const [argument, ...more] = (command.argument ? parsed._ : [undefined, ...parsed._]) as string[];
  const advice = `See "bettiscope ${command.name} --help".`;
  if (more.length > 0 && !command.argument.endsWith('..>'))
    throw new UserError(`Unknown argument: ${more[0]}. ${advice}`);
  if (argument === undefined && command.argument.startsWith('<'))
    throw new UserError(`${command.name} needs ${command.argument}. ${advice}`);
  const given = flagsOf(command).filter(([, key]) => parsed[key] !== undefined);
  const { json, quiet, ...options } = Object.fromEntries(
    given.map(([name, key]) => {
      const values = [parsed[key]].flat().map((value) => convertFlag(FLAGS[name], value));
      return [name, command.repeatable === name ? values : values.at(-1)];
    }),
  );
  const display = new ProgressDisplay();
  try {
    const output = await command.run(
      argument,
      {
        ...options,
        ...(!quiet && { onProgress: display.listener }),
      },
      ...more,
    );
    display.close();
    if (json) await printJson(output.json());
    else process.stdout.write(`${output.text()}\n`);
  } finally {
    display.close();
  }
}

/** yargs would take a text such as "- an item" for a flag. */
function withTextJoined(args: string[]): string[] {
  const at = args.indexOf('--text');
  return at >= 0 && /^-(?!-\w)/.test(args[at + 1]) ? args.toSpliced(at, 2, `--text=${args[at + 1]}`) : args;
}

export async function runCommandLine(args: string[]): Promise<void> {
  const names = COMMANDS.map(({ name }) => name);
  const at = args.findIndex((argument) => names.includes(argument));
  const command = COMMANDS[names.indexOf(args[at])];
  if (command) return execute(command, commandParser(command, withTextJoined(args.toSpliced(at, 1))).parseSync());
  const parser = baseParser(args, 'bettiscope')
    .usage('$0 <command> [options]\n\nSee what each layer of BERT does to the shape of a set of texts.')
    .strict()
    .demandCommand(1, `Name a command: ${names.join(', ')}`);
  for (const { name, argument, help } of COMMANDS) parser.command(`${name} ${argument}`, help);
  parser.parseSync();
}
