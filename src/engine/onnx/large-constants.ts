/** ONNX Runtime refuses a constant of over 2 GiB, and holds up to three copies of the others while it opens a graph. */
import { range } from '../../core/arrays.js';
import type { Constant, Graph, GraphNode } from '../graph.js';

/** A graph is given at most this much to copy. It is enough for all of BERT-base's blocks. */
export const MOST_COPIED_BYTES = 350e6;
/** The optimiser reads small constants, such as shapes and gains, so those always stay. */
const SMALL_BYTES = 2 ** 16;
const MOST_TABLE_BYTES = 2 ** 29;

/** Cuts large tables into runs of rows. Each is looked up for every id, and multiplied by 0 where it lacks that row. */
export function withTablesCut(graph: Graph, mostBytes = MOST_TABLE_BYTES): Graph {
  const constants = new Map(graph.constants.map((constant) => [constant.name, constant]));
  const nodes = graph.nodes.flatMap((node) => {
    const table = constants.get(node.inputs[0]);
    if (node.operator !== 'Gather' || node.attributes.axis !== 0 || table?.shape.length !== 2) return node;
    const { name, shape, data } = table;
    if (!(data instanceof Float32Array) || data.byteLength <= mostBytes) return node;
    const [rows, width] = shape;
    const most = Math.floor(mostBytes / (data.byteLength / rows));
    const steps: GraphNode[] = [];
    const step = (operator: string, ...inputs: string[]): string => {
      steps.push({ operator, inputs, attributes: {}, output: `${node.output}:part:${steps.length}` });
      return steps[steps.length - 1].output;
    };
    const terms = range(Math.ceil(rows / most)).map((part) => {
      const [from, to] = [part * most, Math.min(rows, (part + 1) * most)];
      const lookUp = (role: string, values: Float32Array | Int32Array, shape: number[], ids: string): string => {
        const own = `${name}:${role}:${part}`;
        constants.set(own, {
          name: own,
          dtype: values instanceof Int32Array ? 'int32' : 'float32',
          shape,
          data: values,
        });
        return step('Gather', own, ids);
      };
      const places = new Int32Array(rows);
      places.set(range(to - from), from);
      const ids = node.inputs[1];
      return step(
        'Mul',
        lookUp(
          'rows',
          data.subarray(from * width, to * width),
          [to - from, width],
          lookUp('places', places, [rows], ids),
        ),
        lookUp('holds', new Float32Array(rows).fill(1, from, to), [rows, 1], ids),
      );
    });
    return [...steps, { ...node, operator: 'Sum', inputs: terms, attributes: {} }];
  });
  const read = new Set(nodes.flatMap(({ inputs }) => inputs));
  return { ...graph, nodes, constants: [...constants.values()].filter(({ name }) => read.has(name)) };
}

export interface Upload extends Constant {
  data: Float32Array;
  /** The graph takes it transposed. */
  isTurned: boolean;
}

/** Makes inputs of the constants that are too many to copy, so that they can go to a device one at a time. */
export function withUploads(graph: Graph, mostBytes = MOST_COPIED_BYTES): { graph: Graph; uploads: Upload[] } {
  const turns = (node: GraphNode, name: string): boolean =>
    node.operator === 'Gemm' && node.attributes.transB === 1 && node.inputs[1] === name && node.inputs[0] !== name;
  const [constants, uploads]: [Constant[], Upload[]] = [[], []];
  let copied = 0;
  // The embeddings come first, and gain least from staying.
  for (const constant of graph.constants.toReversed()) {
    const { name, data } = constant;
    if (data instanceof Float32Array && data.byteLength > SMALL_BYTES && copied + data.byteLength > mostBytes) {
      const isTurned = graph.nodes.every((node) => !node.inputs.includes(name) || turns(node, name));
      uploads.push({ ...constant, data, isTurned, shape: isTurned ? constant.shape.toReversed() : constant.shape });
    } else {
      constants.unshift(constant);
      copied += data.byteLength;
    }
  }
  const nodes = graph.nodes.map((node) =>
    uploads.some(({ name, isTurned }) => isTurned && turns(node, name))
      ? { ...node, attributes: { ...node.attributes, transB: 0 } }
      : node,
  );
  const inputs = Object.fromEntries(uploads.map(({ name, shape }) => [name, { dtype: 'float32', shape } as const]));
  return { graph: { ...graph, nodes, constants, inputs: { ...graph.inputs, ...inputs } }, uploads };
}
