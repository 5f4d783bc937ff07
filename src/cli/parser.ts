/** Turns arguments into a call of a command, and prints its result. */

import { once } from 'node:events';
import yargs, { type Argv } from 'yargs';
import { jsonParts } from '../commands/json.js';
import { UserError } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { flagOf } from '../core/words.js';
import { COMMANDS, type Command } from './commands.js';
import { type Flag, flagsOf, printingSchema } from './flags.js';
import { ProgressDisplay } from './progress.js';

function keyOf({ option }: Flag): string {
  return flagOf(option).slice(2);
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

/** A command gets a parser of its own, since yargs lays out the whole help text each time that it runs one of its commands. */
function commandParser(command: Command, flags: Flag[], args: string[]): Argv {
  const { name, argument, help } = command;
  const parser = baseParser(args, `bettiscope ${name}`)
    .usage(`bettiscope ${name} ${argument}\n\n${help}`)
    .strictOptions();
  for (const flag of flags) {
    // Numbers are taken as text, because yargs would turn a bad one into NaN.
    const type = flag.isToggle ? ({ type: 'boolean' } as const) : ({ type: 'string', requiresArg: true } as const);
    parser.option(keyOf(flag), { ...type, describe: flag.help });
  }
  return parser;
}

async function printJson(value: unknown): Promise<void> {
  const { stdout } = process;
  for (const part of jsonParts(value)) {
    // A reader that has stopped early closes the stream instead of draining it.
    if (!stdout.write(part) && !stdout.destroyed) await once(stdout, 'drain').catch(() => {});
    if (stdout.destroyed) return;
  }
  stdout.write('\n');
}

async function execute(command: Command, args: string[]): Promise<void> {
  const { schemas, run } = (await command.load()).default;
  const flags = flagsOf([...schemas, printingSchema]);
  const parsed = commandParser(command, flags, args).parseSync();
  const [argument, ...more] = (command.argument ? parsed._ : [undefined, ...parsed._]) as string[];
  const advice = `See "bettiscope ${command.name} --help".`;
  if (more.length > 0 && !command.argument.endsWith('..>'))
    throw new UserError(`Unknown argument: ${more[0]}. ${advice}`);
  if (argument === undefined && command.argument.startsWith('<'))
    throw new UserError(`${command.name} needs ${command.argument}. ${advice}`);
  // yargs would take any other value of a switch for false.
  const odd = args.find((own) =>
    flags.some((flag) => flag.isToggle && new RegExp(`^--${keyOf(flag)}=(?!(true|false)$)`).test(own)),
  );
  if (odd) throw new UserError(`${odd.split('=')[0]} is a switch, and takes only true or false. ${advice}`);
  const given = flags.filter((flag) => parsed[keyOf(flag)] !== undefined);
  const { json, quiet, ...options } = Object.fromEntries(
    given.map((flag) => [flag.option, flag.convert([parsed[keyOf(flag)]].flat())]),
  );
  const display = new ProgressDisplay();
  try {
    const output = await run({ ...options, ...(!quiet && { onProgress: display.listener }) }, argument, ...more);
    display.close();
    if (json) await printJson(output.json());
    else process.stdout.write(`${output.text()}\n`);
  } finally {
    display.close();
  }
}

/** yargs would take a text such as "- an item" for a flag. */
function withTextJoined(args: string[]): string[] {
  const at = args.findIndex((flag, position) => /^--text(-pair)?$/.test(flag) && /^-(?!-\w)/.test(args[position + 1]));
  return at >= 0 ? withTextJoined(args.toSpliced(at, 2, `${args[at]}=${args[at + 1]}`)) : args;
}

export async function runCommandLine(args: string[]): Promise<void> {
  const names = COMMANDS.map(({ name }) => name);
  const at = args.findIndex((argument) => names.includes(argument));
  const command = COMMANDS[names.indexOf(args[at])];
  if (command) return execute(command, withTextJoined(args.toSpliced(at, 1)));
  const parser = baseParser(args, 'bettiscope')
    .usage('$0 <command> [options]\n\nSee what each layer of a transformer does to the shape of a set of texts.')
    .strict()
    .demandCommand(1, `Name a command: ${names.join(', ')}`);
  for (const { name, argument, help } of COMMANDS) parser.command(`${name} ${argument}`, help);
  parser.parseSync();
}
