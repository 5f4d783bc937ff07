/** Updates variables in their own memory. A copy of BERT's weights and moments would cost 1.3 GB at every step. */
import '../privacy.js';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { errorMessage } from '../../core/errors.js';
import { type Graph, GraphBuilder } from '../graph.js';
import { SENTINEL_OUTPUT } from './format.js';
import { createSession, ortTensor } from './session.js';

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

type Feeds = Record<string, Tensor>;
export type RunInPlace = (session: InferenceSession, feeds: Feeds, targets: Feeds) => Promise<unknown>;

const runToSentinel: RunInPlace = (session, feeds, targets) =>
  session.run(feeds, { [SENTINEL_OUTPUT.output]: null, ...targets });

/** Negates one number in place, and returns the message of the sentinel's error if that came after the write. */
async function sentinelMessage(): Promise<string | undefined> {
  const builder = new GraphBuilder({ x: { dtype: 'float32', shape: [1] } });
  const value = builder.node('Neg', ['x']);
  const graph = builder.finish({ x: { value, dtype: 'float32', shape: [1] } });
  const session = await createSession(graph, { intraOpNumThreads: 1 }, true);
  const x = { shape: [1], data: Float32Array.of(1) };
  const run = runToSentinel(session, { x: ortTensor(x) }, { [value]: ortTensor(x) });
  const message = await run.then(() => undefined, errorMessage).finally(() => session.release());
  return x.data[0] === -1 ? message : undefined;
}

/**
 * Returns a way to run a session that writes its outputs into `targets`. onnxruntime-node does write there, but then also
 * returns a fresh copy of each, and has no option against that. So the graph's first output is a sentinel that it cannot
 * return: it throws after the run has finished, and before any copy is made. A trial run checks this, and learns the
 * error's wording. If the check fails, this warns and returns nothing.
 */
export async function checkInPlace(): Promise<RunInPlace | undefined> {
  const expected = await sentinelMessage().catch(() => undefined);
  if (expected)
    return (session, feeds, targets) =>
      runToSentinel(session, feeds, targets).catch((error) => {
        if (errorMessage(error) !== expected) throw error;
      });
  process.emitWarning(
    'This onnxruntime-node cannot update weights in place, so training copies them, which takes more memory and time. Install the version that Bettiscope pins.',
    { code: 'BETTISCOPE_NO_IN_PLACE' },
  );
  return undefined;
}
