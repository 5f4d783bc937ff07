/** Explanations in the terminal. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isatty, WriteStream } from 'node:tty';
import { UserError } from '../../core/errors.js';
import { counted, quoted, rounded, shortened, signed } from '../../core/words.js';
import { CAUTION } from '../../detect/caution.js';
import { type Explanation, isPartOfText } from '../../explain/explanation.js';
import { statOf } from '../../io/files.js';
import { describeEstimate, type Stretch, stretchesOf, strongestFirst } from '../../report/explanation/attributions.js';
import { pairName, strongestPairs } from '../../report/explanation/pairs.js';
import { answerVerdicts, dimensionVerdicts } from '../../report/explanation/verdicts.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { alignedTable, type CommandOutput, commandOutput, printable, type Runnable } from '../terminal.js';
import type { ExplainResult } from './explain.js';
import { explainSchema } from './options.js';

const TEXTS_SHOWN = 20;
const PLAYERS_SHOWN = { alone: 15, amongMany: 3 };
const PAIRS_SHOWN = { alone: 5, amongMany: 2 };
const UNSEEN_SHOWN = 80;

/** Backgrounds among the terminal's 256 colours, from weak to strong. */
const TOWARDS = [230, 223, 216, 208];
const AGAINST = [195, 153, 117, 75];

function showStretch({ text, player, strength }: Stretch, isColoured: boolean): string {
  if (player?.unseen) return `[unseen: ${shortened(text, UNSEEN_SHOWN)}]`;
  const level = Math.round(Math.abs(strength) * TOWARDS.length);
  if (!isColoured || level === 0) return printable(text);
  return `\u001B[38;5;16;48;5;${(strength < 0 ? AGAINST : TOWARDS)[level - 1]}m${printable(text)}\u001B[0m`;
}

function showExplanation(explanation: Explanation, { by, explanations }: ExplainResult, isColoured: boolean): string {
  const { id, target, value, baseValue } = explanation;
  const isAlone = explanations.length === 1;
  const heading = `${isAlone ? '' : `Text ${id}. `}Margin of ${target}: ${rounded(value)}, from a base of ${rounded(baseValue)}. Values are ${describeEstimate(explanation)}.`;
  const rows = strongestFirst(explanation)
    .slice(0, isAlone ? PLAYERS_SHOWN.alone : PLAYERS_SHOWN.amongMany)
    .map(({ text, shap, standardError }) => [signed(shap), rounded(standardError, 2), shortened(text, 70)]);
  const stretches = isPartOfText(by) ? stretchesOf(explanation) : [];
  const text = stretches.map((stretch) => showStretch(stretch, isColoured)).join('');
  const pairs = strongestPairs(explanation, isAlone ? PAIRS_SHOWN.alone : PAIRS_SHOWN.amongMany).map((pair) => [
    signed(pair.value),
    rounded(pair.standardError, 2),
    pairName(pair, 35),
  ]);
  const table = [
    ['value', 'std. error', by],
    ...rows,
    ...(pairs.length > 0 ? [['value', 'std. error', 'pair'], ...pairs] : []),
  ];
  return [printable(heading), text, alignedTable(table, [2])].filter(Boolean).join('\n');
}

function ofExplain(result: ExplainResult, isColoured = false): CommandOutput {
  const { explanations, report, json, csv, pairs } = result;
  const hidden = explanations.length - TEXTS_SHOWN;
  return commandOutput(
    result,
    ...answerVerdicts(result),
    ...explanations.slice(0, TEXTS_SHOWN).map((explanation) => showExplanation(explanation, result, isColoured)),
    ...(hidden > 0 ? [`And ${counted(hidden, 'more text')}.`] : []),
    ...dimensionVerdicts(result),
    ...(result.by === 'feature' ? [CAUTION] : []),
    ...(report ? [`Values: ${[json, csv, pairs].filter(Boolean).join(', ')}\nReport: ${report}`] : []),
  );
}

async function explainPath(options: object, given?: string): Promise<CommandOutput> {
  const path = given ?? ('text' in options || process.stdin.isTTY ? undefined : '-');
  const found = given === undefined || given === '-' ? undefined : await statOf(given);
  if (!found && given?.includes(' ') && !given.startsWith('hf://'))
    throw new UserError(`${quoted(given)} does not exist. To explain it as a text, put --text before it.`);
  const isRun =
    found?.isDirectory() && ['run.json', 'trajectory.json'].some((name) => existsSync(join(given as string, name)));
  // Node's own answer heeds NO_COLOR and FORCE_COLOR.
  const hasColours = (isatty(1) || 'FORCE_COLOR' in process.env) && WriteStream.prototype.hasColors();
  return runSpread('explain', { ...options, [isRun ? 'run' : 'texts']: path }, (result) =>
    ofExplain(result, hasColours),
  );
}

export default {
  schemas: [explainSchema, ...SPREAD_SCHEMAS],
  run: explainPath,
} satisfies Runnable;
