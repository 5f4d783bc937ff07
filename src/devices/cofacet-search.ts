/** Searches for cofacets on a device. `topology/scan/proposals.ts` says what it is for. */
import { inFittingBatches, NUMBERS_PER_TOKEN } from '../engine/batching.js';
import type { Device, DeviceTensors, InputSpec, Program, Tensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import {
  BLOCK,
  emptyProposals,
  PROPOSED,
  type Proposals,
  type Searcher,
  type SearchTable,
} from '../topology/scan/proposals.js';

const integers = (...shape: InputSpec['shape']): InputSpec => ({ dtype: 'int32', shape });
const floats = (...shape: InputSpec['shape']): InputSpec => ({ dtype: 'float32', shape });
const CORNERS = [0, 1, 2];

/** Proposes blocks from the measures, [simplices, columns] in any shape. Only the first step is of that size. */
function propose(measures: tf.Tensor, cutoffs: tf.Tensor, earliness: tf.Tensor): Tensors {
  const least = tf.min(tf.reshape(measures, [-1, earliness.size, BLOCK]), 2);
  const isBelow = tf.step(tf.sub(tf.reshape(cutoffs, [-1, 1]), least));
  const { values, indices } = tf.topk(tf.add(tf.mul(isBelow, earliness), tf.mul(tf.sub(isBelow, 1), least)), PROPOSED);
  return { scores: values, blocks: indices };
}

export function openSearcher(device: Device, { rows, columns, data, combine }: SearchTable): Searcher {
  const blocks = columns / BLOCK;
  const variables = { table: { shape: [rows, columns], data } };
  const constants = {
    earliness: { shape: [blocks], data: new Float32Array(blocks).map((_, block) => blocks - block) },
  };
  const combined = (terms: tf.Tensor[]): tf.Tensor =>
    terms.reduce((a, b) => (combine === 'sum' ? tf.add(a, b) : tf.maximum(a, b)));
  const programs: { edges?: Program; triangles?: Program } = {};

  const edgeProgram = (): Promise<Program> =>
    device.compile({
      inputs: { tails: integers('tails', 1), heads: integers(1, 'heads'), cutoffs: floats('tails', 'heads') },
      constants,
      variables,
      // Broadcasting pairs every tail with every head, so the rows are gathered only once.
      apply: ({ tails, heads, cutoffs }, { table, earliness }) =>
        propose(combined([tf.gather(table, tails), tf.gather(table, heads)]), cutoffs, earliness),
    });
  const triangleProgram = (): Promise<Program> =>
    device.compile({
      inputs: Object.fromEntries([
        ['cutoffs', floats('triangles')],
        ...CORNERS.flatMap((corner) => [
          [`vertex${corner}`, integers('triangles')],
          [`weight${corner}`, floats('triangles', 1)],
        ]),
      ]),
      constants,
      variables,
      apply(inputs, { table, earliness }) {
        const terms = CORNERS.map((corner) => {
          const entries = tf.gather(table, inputs[`vertex${corner}`]);
          return combine === 'sum' ? tf.mul(entries, inputs[`weight${corner}`]) : entries;
        });
        return propose(combined(terms), inputs.cutoffs, earliness);
      },
    });

  /** Each of `count` items stands for `each` simplices. */
  async function search(
    program: Program,
    count: number,
    each: number,
    inputsOf: (from: number, to: number) => DeviceTensors,
  ): Promise<Proposals> {
    const proposals = emptyProposals(count * each);
    await inFittingBatches(device, count, (each * columns) / NUMBERS_PER_TOKEN, async (from, to) => {
      const found = await program.run(inputsOf(from, to));
      for (const name of ['blocks', 'scores'] as const) proposals[name].set(found[name].data, from * each * PROPOSED);
    });
    return proposals;
  }

  return {
    async ofEdges(heads, tails, cutoffs) {
      programs.edges ??= await edgeProgram();
      return search(programs.edges, tails, heads.length, (from, to) => ({
        tails: { shape: [to - from, 1], data: new Int32Array(to - from).map((_, offset) => from + offset) },
        heads: { shape: [1, heads.length], data: heads },
        cutoffs: { shape: [to - from, heads.length], data: cutoffs.subarray(from * heads.length, to * heads.length) },
      }));
    },
    async ofTriangles({ vertices, weights, cutoffs }) {
      programs.triangles ??= await triangleProgram();
      return search(programs.triangles, cutoffs.length, 1, (from, to) =>
        Object.fromEntries([
          ['cutoffs', { shape: [to - from], data: cutoffs.subarray(from, to) }],
          ...CORNERS.flatMap((corner) => [
            [`vertex${corner}`, { shape: [to - from], data: vertices[corner].subarray(from, to) }],
            [`weight${corner}`, { shape: [to - from, 1], data: weights[corner].subarray(from, to) }],
          ]),
        ]),
      );
    },
    async dispose() {
      for (const program of Object.values(programs)) await program.dispose();
      device.forget(variables);
    },
  };
}
