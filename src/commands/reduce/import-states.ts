/** Imports states from another program, in place of an extraction. */

import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { reportSettingsSchema } from '../../analysis/settings.js';
import { range } from '../../core/arrays.js';
import { falseIfUserError, UserError } from '../../core/errors.js';
import { HEAD, layerName } from '../../core/layers.js';
import { refuseIdle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { fileOf, placeOf } from '../../data/array-files.js';
import { hashOfTexts, textFingerprint } from '../../data/fingerprint.js';
import { hashOfColumns, withRoles } from '../../data/other-columns.js';
import { openStack, orientStack, type StoredStack } from '../../data/states/stack.js';
import { refuseUnwritten } from '../../data/states/unwritten.js';
import { readTextTable, type TextTable } from '../../data/texts.js';
import { atPath, sha256OfFiles, sha256OfJson, statOf } from '../../io/files.js';
import { folderRevision } from '../../model/files/locate.js';
import { defaultFolder } from '../../store/records.js';
import { FILES, RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { Settings } from '../../store/run/record.js';
import type { Swept } from '../../store/run/remembered.js';
import { MAX_TEXTS, writeImportedStates } from '../../store/run/states-file.js';
import { columns as columnOptions } from '../options.js';
import { importing, type reduceSchema } from './options.js';

type Options = Pick<z.output<typeof reduceSchema>, keyof typeof importing | 'run' | 'force' | 'seed' | 'onProgress'> & {
  within?: string;
  cycleColumn?: string;
  transferColumn?: string;
  itemColumn?: string;
};

function namedColumns(options: Options): string[] {
  const { textColumn, pairColumn, labelColumn, idColumn, groupColumn, within, cycleColumn, itemColumn } = options;
  return [
    textColumn,
    pairColumn,
    labelColumn,
    idColumn,
    groupColumn,
    within,
    cycleColumn,
    options.transferColumn,
    itemColumn,
  ].flatMap((name) => name ?? []);
}

async function describedTexts({ columns, unused = [] }: StoredStack, options: Options): Promise<TextTable | undefined> {
  const [first] = Object.values(columns);
  if (options.texts === undefined) {
    if (new Set(Object.values(columns).map((cells) => cells?.length)).size > 1)
      throw new UserError(
        `${options.run} has lists of different lengths: ${Object.entries(columns)
          .map(([name, cells]) => `${cells?.length} for ${name}`)
          .join(', ')}. Save one value for each text.`,
      );
    if (unused.length > 0 && !columns.label && !options.labelColumn)
      note(options.onProgress, `${options.run} also has ${quotedList(unused)}. Name any labels with --label-column.`);
  }
  const inFile = first?.map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values?.[row]])),
  );
  const source = options.texts ?? inFile;
  if (source === undefined) {
    refuseIdle(options, Object.keys(columnOptions), 'applies to --texts. Add that');
    return undefined;
  }
  // A run's own groups were checked when it was made.
  const usesGroups = options.texts !== undefined;
  return readTextTable(source, { ...options, textIsOptional: true, usesGroups, keepsOthers: true }, options.onProgress);
}

/** States are matched with `--texts` by position, so whatever the file itself says of its rows must agree. */
function requireSameOrder(path: string, { text, id }: StoredStack['columns'], { texts, columns }: TextTable): void {
  const refuse = (role: 'text' | 'id', own: string[], row: number): never => {
    throw new UserError(
      `${path} has the ${role} ${quoted(own[row])} in row ${row + 1}, where --texts has ${quoted(texts[row][role])}. Put the rows in the same order, or give --${role}-column none if they are.`,
    );
  };
  if (text?.length === texts.length && text.some(Boolean) && columns.text !== undefined) {
    const row = text.findIndex((own, row) => own && textFingerprint(own) !== textFingerprint(texts[row].text));
    if (row >= 0) refuse('text', text, row);
    return;
  }
  // Ids of another scheme say nothing of the order.
  const known = new Set(id);
  if (id?.length !== texts.length || columns.id === undefined || !texts.every((given) => known.has(given.id))) return;
  const row = id.findIndex((own, row) => own !== texts[row].id);
  if (row >= 0) refuse('id', id, row);
}

/** Tells whether a file lies in a run that leaves its texts out of pages. That choice binds a run that is made of it. */
export async function isWithheld(path: string): Promise<boolean> {
  const source = await RunFolder.read(dirname(await atPath(path, () => realpath(fileOf(path))))).catch(
    falseIfUserError,
  );
  return source && source.remembered('report')?.excerpt === 0;
}

/** `prepare` settles the later stages, and may refuse before anything is written. */
export async function importInto<Result>(
  options: Options,
  laterSettings: unknown,
  use: (run: RunFolder) => Promise<Result>,
  prepare?: (run: RunFolder, extract: Settings<'extract'>, swept: Swept) => void,
): Promise<Result> {
  const { run: path, force, onProgress, seed = 0 } = options;
  const stored = await openStack(path, {
    asked: options.texts === undefined ? namedColumns(options) : undefined,
    layerAxis: options.layerAxis,
  });
  const described = await describedTexts(stored, options);
  const stack = orientStack(path, stored, { layerAxis: options.layerAxis, texts: described?.texts.length });
  const { width } = stack;
  if (stack.texts > MAX_TEXTS) throw new UserError(`A run holds at most ${counted(MAX_TEXTS, 'text')}. Save fewer.`);
  const texts =
    described?.texts ?? range(stack.texts).map((row) => ({ id: `${row + 1}`, text: '', label: '', group: '' }));
  if (texts.length !== stack.texts)
    throw new UserError(
      `${path} has the states of ${counted(stack.texts, 'text')}, but ${texts.length} are described. Give --texts a row for each.`,
    );
  if (described && options.texts !== undefined) requireSameOrder(path, stored.columns, described);
  const numbers = stored.numbers?.length === stack.layers ? stored.numbers : range(stack.layers);
  const layers = [...numbers.map(layerName), ...(stored.head ? [HEAD] : [])];
  const others = described?.others ?? new Map();
  note(
    onProgress,
    `Taking ${path} as ${counted(layers.length, 'layer')} of ${counted(texts.length, 'text')}, ${width} wide.`,
  );
  const { names } = stored;
  if (names && names.length > 1)
    note(
      onProgress,
      `The layers are named by ${stored.numbers ? 'their numbers' : 'position'}: ${names.map((name, layer) => `${name} is ${layers[layer]}`).join(', ')}.`,
    );
  const [file, array] = [fileOf(path), placeOf(path)?.name];
  // The number of layers tells which axis has them, unless there are as many texts.
  const orientation = stack.layers === stack.texts ? [stack.layers, stack.axis] : [stack.layers];
  // Layers that are named by position depend on their order.
  const order = names && names.length > 1 && !stored.numbers ? names : [];
  const settings = {
    modelRevision: folderRevision(sha256OfJson([await sha256OfFiles([file]), array, ...orientation, ...order])),
    maxTokens: null,
    pooling: null,
    inputHash: hashOfTexts(texts),
    columnsHash: hashOfColumns(others),
  };
  const tableOf = async (layer: string): Promise<Float32Array> => {
    const table = Float32Array.from(
      await (layer === HEAD && stored.head ? stored.head() : stack.layerAt(layers.indexOf(layer))),
    );
    refuseUnwritten(`${path}, layer ${layer},`, table, width);
    const broken = table.findIndex((value) => !Number.isFinite(value));
    if (broken < 0) return table;
    const where = `text ${Math.floor(broken / width) + 1} of layer ${layer}`;
    throw new UserError(`${path} has a value that is not a finite float32, in ${where}. Mend or delete that text.`);
  };

  const roles = described?.columns ?? {};
  const out = options.out ?? defaultFolder('runs', file, [settings, laterSettings]);
  return RunFolder.open(out, { create: true, force, inputs: options }, async (run) => {
    if (!run.remembered('report') && (await isWithheld(path)))
      run.ask({ report: reportSettingsSchema.parse({ excerpt: 0, seed }) });
    prepare?.(run, settings, { width, texts: texts.length, columns: withRoles(others, texts, roles), roles });
    run.guard({ extract: settings });
    if (!run.isCurrent('extract', settings)) {
      await run.perform('extract', settings, async ({ output }) => {
        await writeImportedStates(output(FILES.states), { texts, others, layers, width, arrays: names, tableOf });
        return {
          input: typeof options.texts === 'string' ? options.texts : file,
          columns: roles,
          otherColumns: [...others.keys()],
          model: file,
          device: 'imported',
          sample: 'all',
          seed,
          textsRead: texts.length,
          trained: { texts: 0, excluded: false },
          texts: texts.length,
          truncated: 0,
          width,
          layers,
          arrays: names && Object.fromEntries(names.map((name, layer) => [layers[layer], name])),
          classes: null,
        };
      });
    }
    return use(run);
  });
}

/** Opens a run folder, or makes one of a file of states. `laterSettings` go into the new folder's name. */
export async function openOrImport<Result>(
  options: Options & { part?: PartialWork },
  laterSettings: unknown,
  use: (run: RunFolder) => Promise<Result>,
): Promise<Result> {
  if ((await statOf(fileOf(options.run)))?.isFile()) return importInto(options, laterSettings, use);
  refuseIdle(options, Object.keys(importing), 'applies to a file, not to a run. Leave it out');
  return RunFolder.open(options.run, { create: false, force: options.force, part: options.part, inputs: options }, use);
}
