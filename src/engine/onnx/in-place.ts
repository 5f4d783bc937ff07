/** Updates variables in their own memory. A copy of BERT's weights and moments would cost 1.3 GB at every step. */
import '../privacy.js';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { errorMessage } from '../../core/errors.js';
import type { Graph } from '../graph.js';
import { WITHHOLDER } from './format.js';

/** These give a view of their first input's memory. */
const VIEWS = ['Reshape', 'Identity'];

/** ONNX Runtime may run nodes in any order that their inputs allow, so each update must depend on every read. */
export function requireSafeUpdates({ nodes, outputs }: Graph, updated: readonly string[]): void {
  const producers = new Map(nodes.map((node) => [node.output, node]));
  for (const name of updated) {
    const upstream = new Set([outputs[name].value]);
    for (const value of upstream) for (const input of producers.get(value)?.inputs ?? []) upstream.add(input);
    const views = new Set([name]);
    for (const { operator, inputs, output } of nodes) {
      if (!inputs.some((input) => views.has(input))) continue;
      if (!upstream.has(output)) throw new Error(`"${name}" might be updated before ${output} has read it`);
      if (VIEWS.includes(operator)) views.add(output);
    }
  }
}

/**
 * Runs a session that writes its outputs into `targets`. onnxruntime-node does write there, but then also returns a
 * fresh copy of each, and has no option against that. So the graph's first output is one that it cannot return: it
 * gives up after the run has finished, and before any copy is made.
 */
export async function runWithoutCopies(
  session: InferenceSession,
  feeds: Record<string, Tensor>,
  targets: Record<string, Tensor>,
): Promise<void> {
  try {
    await session.run(feeds, { [WITHHOLDER.output]: null, ...targets });
  } catch (error) {
    if (!/^Non tensor type is temporarily not supported/.test(errorMessage(error))) throw error;
  }
}
