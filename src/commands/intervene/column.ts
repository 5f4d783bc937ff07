/** Steers and erases a column's direction, beside their controls. */
import { permutedLabels } from '../../analysis/design.js';
import { range } from '../../core/arrays.js';
import { type Matrix, matrixFromRows, rowOf } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import { counted, quotedList } from '../../core/words.js';
import { itemSetting } from '../../data/items.js';
import { EDITS, Editor } from '../../intervene/editor.js';
import { answersOf, effectsOf, type Trial } from '../../intervene/effects.js';
import { passName, UNTOUCHED } from '../../intervene/passes.js';
import { INTERVENTIONS } from '../../intervene/results.js';
import { type ColumnDesign, columnDesign } from './column-design.js';
import type { Experiment, RunModel, Session } from './session.js';

function answerRows(trial: Trial, { texts, design }: ColumnDesign, classes: readonly string[]): object[] {
  const folds = new Map(design.folds.flatMap(({ test }, fold) => test.map((text) => [text, fold + 1])));
  const rowsOf = (pass: string, layer: string, intervention: string): object[] =>
    answersOf(trial, pass).map(({ predicted, margin }, text) => ({
      id: texts[text].id,
      value: design.classes[design.labels[text]].name,
      fold: folds.get(text),
      layer,
      intervention,
      predicted: classes[predicted],
      margin,
    }));
  return [
    ...rowsOf(UNTOUCHED, '', 'none'),
    ...trial.layers.flatMap((layer) => INTERVENTIONS.flatMap((own) => rowsOf(passName(layer, own), layer, own))),
  ];
}

/** Gives the logits of every pass by its name. */
async function editedLogits(
  { design, control, truth, rows }: ColumnDesign,
  { states, logits, batches, run }: Session,
  seed: number,
): Promise<Record<string, Matrix>> {
  const modelClasses = design.classes.map((_, label) => Number(truth?.classes[design.labels.indexOf(label)]));
  const editor = new Editor(
    {
      ...design,
      classes: design.classes.length,
      shuffle: (random) => permutedLabels(design, random),
      logits:
        control.kind === 'own' ? rows.map((_, text) => modelClasses.map((own) => rowOf(logits, text)[own])) : undefined,
      seed,
    },
    states,
  );
  const pieces = await run(
    batches.map((texts) => ({
      name: `texts ${texts}`,
      texts,
      edits: EDITS.length,
      editsOf: (text) => editor.editsOf(text),
    })),
  );
  const joined = (pass: string): Matrix => {
    const own: Float64Array[] = [];
    for (const [piece, texts] of batches.entries())
      for (const [row, text] of texts.entries()) own[text] = rowOf(pieces[piece][pass], row);
    return matrixFromRows(own);
  };
  return Object.fromEntries(Object.keys(pieces[0]).map((pass) => [pass, joined(pass)]));
}

export async function columnExperiment(subject: RunModel): Promise<Experiment> {
  const { model, options } = subject;
  const planned = await columnDesign(subject);
  const { column, control, design, groups, truth, within } = planned;
  if (!truth)
    note(
      options.onProgress,
      `No accuracy is given, since no column names the model's classes: ${quotedList(model.classes)}.`,
    );
  const classes = JSON.stringify(design.classes.map(({ name }) => name));
  return {
    ...planned,
    settings: { labelColumn: column, itemColumn: itemSetting(design.units), within, classes },
    work: {
      parts: [{ texts: range(groups.length), edits: EDITS.length }],
      words: (layers) => `${EDITS.length} interventions at ${layers} of ${counted(groups.length, 'text')}`,
    },
    async conduct(session, conditions) {
      const logits = await editedLogits(planned, session, options.seed);
      const truths = truth?.classes ?? groups.map(() => -1);
      const trial = { layers: [...session.states.keys()], logits, design, groups, truths };
      const { accuracy, layers } = effectsOf(trial);
      // A text that is erased to the mean of its own label has been told that label.
      for (const { erased } of control.kind === 'within' ? layers : [])
        Object.assign(erased, { accuracy: null, accuracyChange: null, accuracyChangeInterval: null });
      return {
        results: {
          ...{ column, classes: design.classes, control, ...conditions },
          ...{ texts: groups.length, groups: new Set(groups).size, units: design.units },
          accuracy: truth && accuracy ? { ...accuracy, column: truth.column } : null,
          layers,
        },
        answers: answerRows(trial, planned, model.classes),
      };
    },
  };
}
