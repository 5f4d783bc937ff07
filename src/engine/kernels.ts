/** The ONNX nodes for each TensorFlow.js kernel that networks and their gradients use. */
import { range, sum } from '../core/arrays.js';
import type { Attributes } from './graph.js';
import { ELEMENT_TYPES } from './onnx/format.js';
import { tf } from './tfjs.js';
import type { Recording } from './tracer.js';

type Info = tf.TensorInfo;
type TracedKernel = (recording: Recording, inputs: Record<string, Info>, attributes: never) => Info | Info[];

function unchanged(recording: Recording, x: Info): Info {
  return recording.tensor(recording.nameOf(x), x.shape, x.dtype);
}

function zeroOf({ graph }: Recording): string {
  return graph.constant(new Float32Array(1), [], 'float32');
}

function unary(operator: string): TracedKernel {
  return (recording, { x }) => recording.tensor(recording.node(operator, [x]), x.shape, x.dtype);
}

function binary(operator: string): TracedKernel {
  return (recording, { a, b }) => {
    const shape = tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    return recording.tensor(recording.node(operator, [a, b]), shape, a.dtype);
  };
}

/** Records an operator that keeps the shape of its first input, and works along the last axis. */
function rowByRow(recording: Recording, operator: string, inputs: Info[], attributes: Attributes): Info {
  const [{ shape }] = inputs;
  const value = recording.node(operator, inputs, attributes);
  recording.noteRows(shape.slice(0, -1));
  return recording.tensor(value, shape);
}

function reduction(operator: string): TracedKernel {
  return (recording, { x }, { axis, keepDims }: tf.SumAttrs) => {
    const axes = tf.util.parseAxisParam(axis, x.shape);
    // Given no axes, ONNX would reduce all of them.
    if (axes.length === 0) return unchanged(recording, x);
    const shape = x.shape.flatMap((length, position) => (!axes.includes(position) ? [length] : keepDims ? [1] : []));
    const value = recording.node(operator, [x, recording.graph.integers(axes)], { keepdims: keepDims ? 1 : 0 });
    recording.noteRows(
      shape,
      axes.map((position) => x.shape[position]),
    );
    return recording.tensor(value, shape, x.dtype);
  };
}

const matrixProduct: TracedKernel = (recording, { a, b }, { transposeA, transposeB }: tf.BatchMatMulAttrs) => {
  const shape = [
    ...tf.backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2)),
    a.shape[a.shape.length - (transposeA ? 1 : 2)],
    b.shape[b.shape.length - (transposeB ? 2 : 1)],
  ];
  if (shape.length === 2) {
    return recording.tensor(recording.node('Gemm', [a, b], { transA: +transposeA, transB: +transposeB }), shape);
  }
  const transposed = (x: Info): string => {
    const rank = x.shape.length;
    return recording.node('Transpose', [x], { perm: [...range(rank - 2), rank - 1, rank - 2] });
  };
  const product = recording.node('MatMul', [transposeA ? transposed(a) : a, transposeB ? transposed(b) : b]);
  // Its shader checks the rows and columns of a matrix, but not which matrix it is in.
  recording.noteRows(shape.slice(0, -2));
  return recording.tensor(product, shape);
};

/** The gradient of a row lookup. ScatterND would be shorter, but its threads race where an index repeats. */
const segmentSum: TracedKernel = (recording, { x, segmentIds }, { numSegments }: tf.UnsortedSegmentSumAttrs) => {
  const { graph, freeAxes } = recording;
  const shape = [numSegments, ...x.shape.slice(1)];
  // WebGPU has no ConstantOfShape, so those zeros would be sent from the CPU at every step.
  const zeros = recording.node('Expand', [zeroOf(recording), freeAxes.realShape(shape)]);
  const column = recording.node('Reshape', [segmentIds, graph.integers([-1, ...shape.slice(1).fill(1)])]);
  const targets = recording.node('Expand', [column, freeAxes.realShape(x.shape)]);
  return recording.tensor(recording.node('ScatterElements', [zeros, targets, x], { reduction: 'add' }), shape);
};

const largestOfRows: TracedKernel = (recording, { x }, { k }: tf.TopKAttrs) => {
  const { graph } = recording;
  const [values, places] = graph.nodeWithTwoOutputs('TopK', [recording.nameOf(x), graph.integers([k])]);
  recording.noteRows(x.shape.slice(0, -1));
  const shape = x.shape.with(-1, k);
  const indices = recording.node('Cast', [places], { to: ELEMENT_TYPES.int32 });
  return [recording.tensor(values, shape), recording.tensor(indices, shape, 'int32')];
};

/** The stand-in for a free length would be frozen into the graph, and give wrong results without any error. */
function requireFixed({ freeAxes }: Recording, length: number, work: string): void {
  if (freeAxes.isFree(length)) throw new Error(`The tracer cannot ${work} a free axis`);
}

const concatenation: TracedKernel = (recording, inputs, { axis: given }: tf.ConcatAttrs) => {
  const parts = Object.values(inputs);
  const [axis] = tf.util.parseAxisParam(given, parts[0].shape);
  for (const { shape } of parts) requireFixed(recording, shape[axis], 'concatenate along');
  return recording.tensor(
    recording.node('Concat', parts, { axis }),
    parts[0].shape.with(axis, sum(parts.map(({ shape }) => shape[axis]))),
  );
};

const stacking: TracedKernel = (recording, inputs, { axis }: tf.PackAttrs) => {
  const parts = Object.values(inputs);
  const axes = recording.graph.integers([axis]);
  const widened = parts.map((part) => recording.node('Unsqueeze', [part, axes]));
  return recording.tensor(recording.node('Concat', widened, { axis }), parts[0].shape.toSpliced(axis, 0, parts.length));
};

const splitting: TracedKernel = (recording, { x }, { numOrSizeSplits, axis: given }: tf.SplitVAttrs) => {
  const [axis] = tf.util.parseAxisParam(given, x.shape);
  requireFixed(recording, x.shape[axis], 'split');
  const sizes = tf.backend_util.prepareSplitSize(x, numOrSizeSplits, axis);
  return sizes.map((size, part) => {
    const start = sum(sizes.slice(0, part));
    const bounds = [start, start + size, axis].map((value) => recording.graph.integers([value]));
    return recording.tensor(recording.node('Slice', [x, ...bounds]), x.shape.with(axis, size));
  });
};

const unstacking: TracedKernel = (recording, { value }, { axis }: tf.UnpackAttrs) => {
  requireFixed(recording, value.shape[axis], 'unstack');
  return range(value.shape[axis]).map((position) => {
    const index = recording.graph.constant(Int32Array.of(position), [], 'int32');
    return recording.tensor(recording.node('Gather', [value, index], { axis }), value.shape.toSpliced(axis, 1));
  });
};

/** Kernels of our own, for steps that ONNX has as one node. `ops.ts` defines what they mean. */
const FUSED_KERNELS: Record<string, TracedKernel> = {
  Linear: (recording, { x, weight, bias }) =>
    recording.tensor(recording.node('Gemm', [x, weight, bias], { transB: 1 }), [x.shape[0], weight.shape[0]]),
  LayerNorm: (recording, { x, weight, bias }, { epsilon }: { epsilon: number }) =>
    rowByRow(recording, 'LayerNormalization', [x, weight, bias], { epsilon: { float: epsilon } }),
  Gelu: unary('Gelu'),
  DeclareShape: (recording, { x }) => {
    const value = recording.node('Identity', [x]);
    recording.graph.declared.set(value, recording.freeAxes.named(x.shape));
    return recording.tensor(value, x.shape);
  },
  SumOfSquares: (recording, { x }) => recording.tensor(recording.node('ReduceSumSquare', [x], { keepdims: 0 }), []),
  Window: (recording, { values, start }, { shape }: { shape: number[] }) => {
    const { freeAxes } = recording;
    const first = recording.node('Reshape', [
      recording.node('Cast', [start], { to: ELEMENT_TYPES.int64 }),
      recording.graph.integers([1]),
    ]);
    const end = recording.node('Add', [first, freeAxes.realShape([tf.util.sizeFromShape(shape)])]);
    const flat = recording.node('Slice', [values, first, end]);
    return recording.tensor(recording.node('Reshape', [flat, freeAxes.realShape(shape)]), shape);
  },
};

export const KERNELS: Record<string, TracedKernel> = {
  ...FUSED_KERNELS,
  Add: binary('Add'),
  Sub: binary('Sub'),
  Multiply: binary('Mul'),
  RealDiv: binary('Div'),
  Minimum: binary('Min'),
  TopK: largestOfRows,
  Erf: unary('Erf'),
  Log: unary('Log'),
  Exp: unary('Exp'),
  Neg: unary('Neg'),
  Relu: unary('Relu'),
  Sqrt: unary('Sqrt'),
  Tanh: unary('Tanh'),
  Sigmoid: unary('Sigmoid'),
  Concat: concatenation,
  Pack: stacking,
  SplitV: splitting,
  Unpack: unstacking,
  Sum: reduction('ReduceSum'),
  Mean: reduction('ReduceMean'),
  Max: (recording, inputs, { reductionIndices, keepDims }: tf.MaxAttrs) =>
    reduction('ReduceMax')(recording, inputs, { axis: reductionIndices, keepDims } as never),
  UnsortedSegmentSum: segmentSum,
  AddN: (recording, terms) => recording.tensor(recording.node('Sum', Object.values(terms)), terms[0].shape),
  // The gradient of ReLU: 1 above zero, else 0.
  Step: (recording, { x }) =>
    recording.tensor(
      recording.node('Cast', [recording.node('Greater', [x, zeroOf(recording)])], { to: ELEMENT_TYPES.float32 }),
      x.shape,
    ),
  BatchMatMul: matrixProduct,
  Square: (recording, { x }) => recording.tensor(recording.node('Mul', [x, x]), x.shape, x.dtype),
  Identity: (recording, { x }) => unchanged(recording, x),
  Cast: (recording, { x }, { dtype }: tf.CastAttrs) =>
    dtype === x.dtype
      ? unchanged(recording, x)
      : recording.tensor(recording.node('Cast', [x], { to: ELEMENT_TYPES[dtype] }), x.shape, dtype),
  // TensorFlow.js has it only along the last axis.
  Softmax: (recording, { logits }) => rowByRow(recording, 'Softmax', [logits], { axis: -1 }),
  Reshape: (recording, { x }, attributes: tf.ReshapeAttrs) => {
    const shape = tf.util.inferFromImplicitShape(attributes.shape, tf.util.sizeFromShape(x.shape));
    if (tf.util.arraysEqual(shape, x.shape)) return unchanged(recording, x);
    return recording.tensor(recording.node('Reshape', [x, recording.freeAxes.realShape(shape)]), shape, x.dtype);
  },
  Transpose: (recording, { x }, { perm }: tf.TransposeAttrs) => {
    if (perm.every((axis, position) => axis === position)) return unchanged(recording, x);
    const shape = perm.map((axis) => x.shape[axis]);
    return recording.tensor(recording.node('Transpose', [x], { perm }), shape, x.dtype);
  },
  GatherV2: (recording, { x, indices }, { axis, batchDims }: tf.GatherV2Attrs) => {
    if (batchDims) throw new Error('The tracer cannot gather with batch dimensions');
    const shape = x.shape.toSpliced(axis, 1, ...indices.shape);
    return recording.tensor(recording.node('Gather', [x, indices], { axis }), shape, x.dtype);
  },
};
