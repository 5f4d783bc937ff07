/** A TensorFlow.js backend that computes nothing: its tensors are names of values in an ONNX graph. */
import { type Computation, graphInputs } from './computation.js';
import { FreeAxes } from './free-axes.js';
import { type Attributes, type Factors, GraphBuilder } from './graph.js';
import { tf } from './tfjs.js';

export const TRACER = 'bettiscope-tracer';

/** A tensor made from known values gets its name when a node first uses it. */
interface Traced {
  name?: string;
  values?: tf.backend_util.BackendValues;
}

export class Recording {
  readonly graph: GraphBuilder;
  readonly freeAxes: FreeAxes;
  readonly tensors = new WeakMap<object, Traced>();

  constructor(computation: Computation) {
    this.graph = new GraphBuilder(graphInputs(computation));
    this.freeAxes = new FreeAxes(this.graph, computation);
  }

  tensor(name: string, shape: number[], dtype: tf.DataType = 'float32'): tf.TensorInfo {
    const dataId = {};
    this.tensors.set(dataId, { name });
    return { dataId, shape, dtype };
  }

  nameOf({ dataId, shape, dtype }: tf.TensorInfo): string {
    const traced = this.tensors.get(dataId) as Traced;
    if (traced.name) return traced.name;
    const values = traced.values as Float32Array;
    const lengths = values.length === 1 ? [values[0]] : shape;
    if (lengths.some((length) => length <= 2 ** 30 && this.freeAxes.isFree(length))) {
      throw new Error("A free axis's stand-in length would be frozen into the graph; pass the value as an input");
    }
    traced.name = this.graph.constant(values, shape, dtype);
    return traced.name;
  }

  node(operator: string, inputs: (tf.TensorInfo | string)[], attributes?: Attributes): string {
    const names = inputs.map((input) => (typeof input === 'string' ? input : this.nameOf(input)));
    return this.graph.node(operator, names, attributes);
  }

  /** The last node has a row for each index of the axes `counted`, and may reduce the axes `reduced` within each. */
  noteRows(counted: readonly number[], reduced?: readonly number[]): void {
    const factorsOf = (shape: readonly number[]): Factors => shape.flatMap((length) => this.freeAxes.factorsOf(length));
    this.graph.noteRows({ count: factorsOf(counted), reduced: reduced && factorsOf(reduced) });
  }
}

export class TracerBackend extends tf.KernelBackend {
  private current: Recording | undefined;

  get recording(): Recording {
    if (!this.current) throw new Error('The tracer is used outside a trace');
    return this.current;
  }

  record<Result>(recording: Recording, work: () => Result): Result {
    this.current = recording;
    try {
      return work();
    } finally {
      this.current = undefined;
    }
  }

  override write(values: tf.backend_util.BackendValues): object {
    const dataId = {};
    this.recording.tensors.set(dataId, { values });
    return dataId;
  }

  override readSync(dataId: object): tf.backend_util.BackendValues {
    const values = this.recording.tensors.get(dataId)?.values;
    if (!values) throw new Error('A traced tensor has no values to read');
    return values;
  }

  override floatPrecision(): 32 {
    return 32;
  }

  // The garbage collector frees a recording, so there is nothing to count.
  override incRef(): void {}

  override disposeData(): boolean {
    return true;
  }

  override numDataIds(): number {
    return 0;
  }

  override dispose(): void {}
}
