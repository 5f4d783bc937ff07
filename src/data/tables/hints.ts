/** What the user and the command say of a table before it is read. */
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';

/** Each of these is detected from the file, unless it is given. */
export interface FileChoices {
  /** This is a name such as `windows-1252`. */
  encoding?: string;
  /** Whether a row names the columns. If none does, they are named 1, 2 and so on. */
  header?: boolean;
  /** Whether quotation marks enclose cells. If not, they are plain characters. */
  quotes?: boolean;
  sheet?: string;
}

export interface TableHints extends FileChoices {
  /** The header has one of these names, which are normalised by `plainName`. */
  textNames: readonly string[];
  isTextNamed: boolean;
  labelColumn?: string;
  /** Whether standard input or a .txt file may hold one text to a line. */
  allowsPlainLines: boolean;
  /** Whether the choices are also for other files, which may be of other kinds. */
  isOneOfSeveral?: boolean;
}

const FILE_CHOICES = ['encoding', 'header', 'quotes', 'sheet'] as const;

/** A choice that this kind of input has no use for is more likely a mistake than meant. */
export function refuseUnused(
  hints: TableHints,
  used: readonly (keyof FileChoices)[],
  kind: string,
  listener: ProgressListener,
): void {
  const unused = FILE_CHOICES.find((name) => hints[name] !== undefined && !used.includes(name));
  if (!unused) return;
  const fault = `--${hints[unused] === false ? 'no-' : ''}${unused} does not apply to ${kind}`;
  if (!hints.isOneOfSeveral) throw new UserError(`${fault}. Leave it out.`);
  note(listener, `${fault}.`);
}
