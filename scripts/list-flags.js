// Prints the manual's page of commands, from their schemas: node scripts/list-flags.js > docs/commands.md
import { COMMANDS } from '../dist/cli/commands.js';
import { flagsOf, printingSchema } from '../dist/cli/flags.js';
import { flagOf } from '../dist/core/words.js';

const STAGES = ['extract', 'reduce', 'homology', 'analyze', 'report'];
/** A flag that this many commands take is listed once. */
const SHARED_BY = 5;
const OPENING = `<!-- Written by scripts/list-flags.js. -->
# Commands

\`bettiscope COMMAND --help\` prints these flags too, and a command refuses any that it would not read. Results go to standard
output, and progress to standard error. The exit status is 2 for a fault in the input or flags, and 1 for any other.
\`BETTISCOPE_DEBUG=1\` adds a stack trace.`;

const names = COMMANDS.map(({ name }) => name);
const takers = new Map();
for (const { name, load } of COMMANDS) {
  for (const { option, help } of flagsOf([...(await load()).default.schemas, printingSchema])) {
    const line = `- \`${flagOf(option)}\`: ${help}`;
    takers.set(line, [...(takers.get(line) ?? []), name]);
  }
}
const linesWhere = (isListed) => [...takers].flatMap(([line, own]) => (isListed(own) ? [line] : [])).join('\n');
const codes = (commands) => commands.map((name) => `\`${name}\``).join(', ');

function commandSection({ name, argument, help }) {
  const isSweep = name === 'sweep';
  const isOfStage = (own) => isSweep && STAGES.some((stage) => own.includes(stage));
  return [
    `## ${name}`,
    `\`bettiscope ${`${name} ${argument}`.trim()}\`: ${help}.${isSweep ? ` It takes what ${codes(STAGES)} take for a run.` : ''}`,
    linesWhere((own) => own.includes(name) && own.length < SHARED_BY && !isOfStage(own)),
  ];
}

function sharedSection(commands) {
  const others = names.filter((name) => !commands.includes(name));
  const whose = others.length < SHARED_BY ? `all${others.length > 0 ? ` but ${codes(others)}` : ''}` : codes(commands);
  return [`For ${whose}:`, linesWhere((own) => `${own}` === `${commands}`)];
}

const sets = new Map([...takers.values()].filter(({ length }) => length >= SHARED_BY).map((own) => [`${own}`, own]));
const shared = [...sets.values()].sort((a, b) => b.length - a.length).flatMap(sharedSection);
console.log([OPENING, ...COMMANDS.flatMap(commandSection), '## Shared flags', ...shared].filter(Boolean).join('\n\n'));
