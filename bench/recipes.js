// Compares uses of dropout and calibrations on texts of other groups than the training texts. It takes about an hour.
import { join } from 'node:path';
import { unseenTexts } from '../dist/data/fingerprint.js';
import { sampleRows } from '../dist/data/sample.js';
import { openDevice } from '../dist/engine/device.js';
import { finetune, readTexts } from '../dist/index.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { createClassifier } from '../dist/model/classifier.js';
import { denseRows, logitsOf } from '../dist/stats/logistic.js';
import { scoreLogits } from '../dist/stats/scores.js';
import { calibrate, lastLayerOf } from '../dist/train/calibrate.js';
import { dataFile, scratch, THREADS } from './support.js';

const RUNS = [
  ...[0, 0.5, 1].map((dropoutUntil) => ({ name: 'abstracts', sample: 600, dropoutUntil })),
  ...[0, 0.5].map((dropoutUntil) => ({ name: 'essays', sample: 300, dropoutUntil })),
];

for (const { name, sample, dropoutUntil } of RUNS) {
  const file = dataFile(`texts/${name}.csv`);
  const out = join(scratch, 'model');
  const { classes } = await finetune({
    texts: file,
    out,
    force: true,
    sample,
    maxTokens: 128,
    epochs: 2,
    dropoutUntil,
    calibration: 'none',
    threads: THREADS,
  });

  const texts = await readTexts(file);
  const checkpoint = await openCheckpoint(out, () => {});
  const { spec, tokenizer, openWeights } = checkpoint;
  const unseen = unseenTexts(texts, checkpoint);
  const validationIds = new Set(
    (await readTexts(join(out, 'splits.csv'), { textColumn: 'part' }))
      .filter(({ text }) => text === 'validation')
      .map(({ id }) => id),
  );
  const weights = await (await openWeights()).load();
  const classifier = await createClassifier(await openDevice('cpu', THREADS), spec, { constants: weights });
  const classify = async (chosen) => ({
    outputs: await classifier.run(chosen.map(({ text }) => tokenizer.tokenize(text, 128))),
    labels: chosen.map(({ label }) => classes.indexOf(label)),
  });
  const validation = await classify(texts.filter(({ id }) => validationIds.has(id)));
  const others = await classify(sampleRows(unseen, 300, 0).map((row) => unseen[row]));
  await classifier.dispose();

  for (const method of ['none', 'scale', 'refit']) {
    const layer = calibrate(method, lastLayerOf(weights), validation.outputs, validation.labels, [1, 1]);
    const scores = scoreLogits(logitsOf(layer, denseRows(others.outputs.head)), others.labels);
    const shown = ['accuracy', 'auroc', 'logLoss', 'calibrationError'].map(
      (score) => `${score} ${scores[score].toFixed(3)}`,
    );
    console.log(`${name}, dropout until ${dropoutUntil}, calibration ${method}: ${shown.join(', ')}`);
  }
}
