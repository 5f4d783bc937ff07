/** Says from which layer a column is held, and at which the model uses it. */
import type { Analysis } from '../../../analysis/results.js';
import { counted, percent } from '../../../core/words.js';
import { type Conditions, type Effect, INTERVENTIONS, type Interventions } from '../../../intervene/results.js';
import { layerList, named, passing } from '../../kit/layer-words.js';
import { fixed, withInterval } from '../../kit/numbers.js';
import { overUnits, unitWords } from '../../kit/unit-words.js';

function share({ changed, changedInterval: [low, high] }: Effect): string {
  return `${percent(changed)} (95% interval ${percent(low)} to ${percent(high)})`;
}

/** The probe speaks only for the column that was analysed. */
export function probeOf({ column }: Interventions, analysis: Analysis | undefined): Analysis | undefined {
  return analysis?.label.column === column && analysis.layers[0]?.tests.probe ? analysis : undefined;
}

/** 0.2.0 counted texts, also where the column belongs to items. */
export function claimableUse(results: Interventions, { label, units }: Analysis): Interventions {
  if (results.units || label.column !== results.column || !units?.columns.length) return results;
  const layers = results.layers.map((layer) => ({ ...layer, used: false, movesMargin: false }));
  return { ...results, layers, units: { ...units, ignored: true } };
}

export function useHeadline(results: Interventions, analysis: Analysis | undefined): string {
  const { column, units } = results;
  if (units?.ignored)
    return `The use of ${named(column)} was not tested over the ${unitWords(units)} that it belongs to: run intervene with --force.`;
  const probed = probeOf(results, analysis);
  const [firstHeld] = probed ? passing(probed.layers, 'probe') : [];
  const using = results.layers.filter(({ used }) => used);
  // [CLS] is one point in the embeddings, where the other tokens may hold the column already.
  const isEarliest = firstHeld === probed?.layers[0] && firstHeld?.layer !== '00';
  const held = firstHeld
    ? `is held from layer ${firstHeld.layer}${isEarliest ? ' (the first that can be probed)' : ''}`
    : 'is not shown to be held in any layer';
  const used = using.length > 0 ? `used at ${layerList(using, results.layers)}` : 'not shown to be used at any layer';
  const subject = `The column ${named(column)}`;
  if (!probed) return `${subject} is ${used}${overUnits(units)}.`;
  return `${subject} ${held}, ${Boolean(firstHeld) === using.length > 0 ? 'and' : 'but'} ${used}${overUnits(units)}.`;
}

function evidence({ layers, texts, direction }: Interventions): string {
  const used = layers.filter((layer) => layer.used);
  const steering = `Steering along its ${direction === 'mean' ? '' : `${direction} `}direction`;
  const [most] = (used.length > 0 ? used : layers).toSorted((a, b) => b.steered.changed - a.steered.changed);
  if (!most) return 'The texts have the same states in every layer, so there is no direction to try.';
  if (used.length === 0) {
    const moving = layers.filter(({ movesMargin }) => movesMargin);
    const flips =
      most.steered.changed > 0
        ? `changes at most ${share(most.steered)} of ${counted(texts, 'prediction')}, at layer ${most.layer}, where a random direction changes ${percent(most.random.changed)} and that of shuffled labels ${percent(most.shuffled.changed)}`
        : `changes none of ${counted(texts, 'prediction')}`;
    const lean =
      moving.length > 0
        ? ` It does move the margin further than both controls, at ${layerList(moving, layers)}, so the model responds to it.`
        : '';
    return `${steering} ${flips}.${lean}`;
  }
  const [first] = used;
  const peak = most === first ? '' : ` That rises to ${percent(most.steered.changed)} at layer ${most.layer}.`;
  return `${steering} beats both controls there. At layer ${first.layer} it changes ${share(first.steered)} of ${counted(texts, 'prediction')}, where a random direction changes ${percent(first.random.changed)}.${peak}`;
}

function caveat({ column, control }: Interventions): string[] {
  const other = control.column === null ? 'the model’s answer' : named(control.column);
  return {
    own: [],
    span: [],
    within: [
      `That direction was fitted within each value of ${other}, so as not to carry its direction too. Anything else that goes with ${named(column)} may still come along.`,
    ],
    confounded: [
      `Some values of ${named(column)} never share a value of ${other}, so this cannot tell which of the two the model uses.`,
    ],
    none: [
      `No column names the model’s classes. Unless ${named(column)} is the label that it learnt, this may only show that the two go together.`,
    ],
  }[control.kind];
}

function erasing({ layers }: Interventions): string[] {
  if (layers[0]?.needed === undefined) return [];
  const needed = layers.filter((layer) => layer.needed);
  return [
    needed.length > 0
      ? `Erasing it at ${layerList(needed, layers)} leaves probabilities that tell less of it, and less than erasing other directions does.`
      : 'Erasing it is not shown to take anything from what the answers tell of it.',
  ];
}

/** Says how one set of results differs from the usual one for its column. */
export function variantWords({ tokens, lacksSpan, direction }: Conditions): string {
  return `${tokens === 'all' && !lacksSpan ? ', at all tokens' : ''}${direction === 'mean' ? '' : `, ${direction}`}`;
}

export function dilution({ column, lacksSpan }: Conditions): string[] {
  const words = `The run has no span, so it cannot tell which token holds ${named(column)}, and all were changed. If one word holds it, other layers may use it too: name that word with --span-column.`;
  return lacksSpan ? [words] : [];
}

/** The first sentence is the finding, and the others support it. */
export function useVerdicts(results: Interventions, analysis?: Analysis): string[] {
  return [
    `${useHeadline(results, analysis)} ${evidence(results)}`,
    ...erasing(results),
    ...caveat(results),
    ...dilution(results),
  ];
}

export function untouchedAccuracy({ accuracy }: Interventions): string {
  return accuracy
    ? ` Untouched, the accuracy on ${named(accuracy.column)} is ${withInterval(accuracy.value, accuracy.interval)}.`
    : '';
}

/** The first row holds the headings. */
export function useRows({ layers, accuracy }: Interventions): string[][] {
  const accuracies = accuracy ? (['steered', 'erased'] as const) : [];
  return [
    [
      'layer',
      ...INTERVENTIONS,
      'steered margin',
      'random margin',
      ...accuracies.map((own) => `${own} accuracy`),
      'used',
      'needed',
    ],
    ...layers.map((own) => [
      own.layer,
      ...INTERVENTIONS.map((intervention) => fixed(own[intervention].changed)),
      fixed(own.steered.marginChange),
      fixed(own.random.marginChange),
      ...accuracies.map((intervention) => fixed(own[intervention].accuracy)),
      own.used ? 'yes' : 'not shown',
      own.needed === undefined ? '–' : own.needed ? 'yes' : 'not shown',
    ]),
  ];
}
