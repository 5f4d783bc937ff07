/** The commands. Each is loaded only when it is named, so that light commands start at once. */
import type { Runnable } from '../commands/terminal.js';

export interface Command {
  name: string;
  /** The argument is in yargs's notation: `<required>`, `[optional]` or `<several..>`. */
  argument: string;
  help: string;
  load(): Promise<{ default: Runnable }>;
}

export const COMMANDS: Command[] = [
  {
    name: 'sweep',
    argument: '[texts]',
    help: 'Run all five stages on a table or folder of texts, on a file of states, or on the bundled sample',
  },
  {
    name: 'extract',
    argument: '<texts>',
    help: "Save every layer's state of each text to states.h5",
  },
  {
    name: 'reduce',
    argument: '<path>',
    help: "Reduce a run's states to fewer dimensions, or those in a file of states",
  },
  {
    name: 'homology',
    argument: '<path>',
    help: "Compute Rips and Alpha diagrams of a run's layers, or of a file of points or distances",
  },
  {
    name: 'analyze',
    argument: '<run>',
    help: 'Test each layer of a run for loops, rings, clusters and labels',
  },
  {
    name: 'report',
    argument: '<run>',
    help: "Draw a run's report.html and figures",
  },
  {
    name: 'compare',
    argument: '<runs..>',
    help: 'Set runs of the same texts side by side',
  },
  {
    name: 'finetune',
    argument: '<texts>',
    help: 'Train a classifier on labelled texts',
  },
  {
    name: 'predict',
    argument: '[texts]',
    help: 'Label a file, or standard input, with a trained classifier',
  },
  {
    name: 'explain',
    argument: '[path]',
    help: "Explain a classifier's answers by Kernel SHAP: for a file of texts, a run folder, or --text",
  },
  {
    name: 'intervene',
    argument: '<run>',
    help: "Steer along a run's ring, or steer and erase a label's direction, to see at which layers the model uses it",
  },
  {
    name: 'sentences',
    argument: '<texts>',
    help: "Tell classes apart by the topology of each text's sentences",
  },
  {
    name: 'features',
    argument: '<texts>',
    help: "Measure each text's readability, grammar, meaning and sentence topology, as CSV",
  },
  {
    name: 'train-detector',
    argument: '<texts>',
    help: 'Train a glass-box detector on the features of texts with two labels',
  },
  {
    name: 'serve',
    argument: '',
    help: 'Answer POST /analyze over HTTP, with a page to paste a text into',
  },
  {
    name: 'devices',
    argument: '',
    help: 'Check each device against the CPU, and measure its speed',
  },
].map((command) => ({ ...command, load: () => import(`../commands/${command.name}/text.js`) }));
