/** A model's README.md, with the metadata that the Hugging Face hub reads. */
import type { TrainingSummary } from '../../train/summary.js';
import { describeTestTexts } from '../kit/classifier-verdicts.js';
import { classRows, confidenceVerdicts, describeTraining, scoreRows, trainingVerdicts } from './summary.js';

/** Labels and file names must not act as Markdown or HTML. */
function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&$~]/g, '\\$&');
}

function table([heading, ...rows]: string[][]): string {
  return [heading.map(literal), heading.map(() => '---'), ...rows.map((row) => row.map(literal))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export function modelCard(summary: TrainingSummary): string {
  const { baseModel, settings, classes, scores, comparisons, testInput } = summary;
  const verdicts = [...trainingVerdicts(summary), ...confidenceVerdicts(summary)];
  // The hub accepts only one of its own models there.
  const lineage = settings.modelRevision.startsWith('sha256:')
    ? ''
    : `base_model: ${JSON.stringify(baseModel.split('@')[0])}\n`;
  const isLinear = settings.head === 'linear';
  const python = isLinear
    ? 'from transformers import pipeline\n\npipeline("text-classification", model="THIS_FOLDER")("A text to label.", truncation=True)'
    : 'from transformers import AutoModel\n\nAutoModel.from_pretrained("THIS_FOLDER")  # The encoder, without the BiLSTM head.';
  return `---
library_name: transformers
${isLinear ? 'pipeline_tag: text-classification\n' : ''}${lineage}tags: [bettiscope]
---

# Classifier of ${literal(summary.input)}

${verdicts.map((sentence) => `- ${literal(sentence)}`).join('\n')}

${literal(baseModel)}, fine-tuned to put a text in one of ${classes.length} classes. It reads the first ${settings.maxTokens} tokens.

\`\`\`sh
bettiscope predict texts.csv --model THIS_FOLDER
\`\`\`

\`\`\`python
${python}
\`\`\`

## Results

On ${literal(describeTestTexts(scores.model.texts, comparisons?.groups, testInput))}, which played no part in training. They show how the model does on texts
like these, and say nothing of texts from another source. \`report.html\` has the curves.

${table(scoreRows(summary))}

${table(classRows(summary))}

## Training

${table([['Setting', 'Value'], ...Object.entries(describeTraining(summary))])}
`;
}
