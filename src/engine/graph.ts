/** An ONNX graph under construction. Values are known by name. */
import type { InputSpec } from './computation.js';

export type AttributeValue = number | number[] | string | { float: number };
export type Attributes = Record<string, AttributeValue>;

/** A length as a product of numbers and of free axes. */
export type Factors = (number | string)[];

/** Describes the rows of a node that works row by row. `dispatch.ts` says why they matter. */
export interface DispatchRows {
  count: Factors;
  /** A reduction also has the length of each row. */
  reduced?: Factors;
}

export interface GraphNode {
  operator: string;
  inputs: string[];
  output: string;
  secondOutput?: string;
  attributes: Attributes;
  rows?: DispatchRows;
}

export interface Constant {
  name: string;
  dtype: string;
  shape: number[];
  data: ArrayBufferView;
}

export interface GraphOutput {
  value: string;
  dtype: string;
  /** The shape is unknown if it has a free axis. */
  shape: number[] | undefined;
}

export interface Graph {
  inputs: Record<string, InputSpec>;
  outputs: Record<string, GraphOutput>;
  nodes: GraphNode[];
  constants: Constant[];
  /** Declares the shapes of some float values, with a name for each free length. */
  declared: Map<string, InputSpec['shape']>;
}

export class GraphBuilder {
  private readonly nodes: GraphNode[] = [];
  private readonly constants: Constant[] = [];
  readonly declared = new Map<string, InputSpec['shape']>();
  private readonly lists = new Map<string, string>();

  constructor(private readonly inputs: Record<string, InputSpec>) {}

  node(operator: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `${operator}:${this.nodes.length}`;
    this.nodes.push({ operator, inputs, output, attributes });
    return output;
  }

  nodeWithTwoOutputs(operator: string, inputs: string[], attributes: Attributes = {}): [string, string] {
    const output = `${operator}:${this.nodes.length}`;
    this.nodes.push({ operator, inputs, output, secondOutput: `${output}:second`, attributes });
    return [output, `${output}:second`];
  }

  /** Notes the rows of the node that was added last. */
  noteRows(rows: DispatchRows): void {
    this.nodes[this.nodes.length - 1].rows = rows;
  }

  constant(data: ArrayBufferView, shape: number[], dtype: string): string {
    const name = `constant:${this.constants.length}`;
    this.constants.push({ name, dtype, shape, data });
    return name;
  }

  /** Adds a constant list of int64, the type in which ONNX takes shapes and axes. */
  integers(values: readonly number[]): string {
    const name =
      this.lists.get(values.join()) ?? this.constant(BigInt64Array.from(values, BigInt), [values.length], 'int64');
    this.lists.set(values.join(), name);
    return name;
  }

  /** Drops whatever no output needs. */
  finish(traced: Record<string, GraphOutput>): Graph {
    const computed = new Set(this.nodes.map(({ output }) => output));
    // ONNX wants each output to be made by a node of its own.
    const outputs = Object.entries(traced).map(([name, output]): [string, GraphOutput] => [
      name,
      computed.delete(output.value) ? output : { ...output, value: this.node('Identity', [output.value]) },
    ]);
    const needed = new Set(outputs.map(([, { value }]) => value));
    const nodes: GraphNode[] = [];
    for (const node of this.nodes.toReversed()) {
      if (!needed.has(node.output) && !needed.has(node.secondOutput ?? '')) continue;
      nodes.push(node);
      for (const input of node.inputs) needed.add(input);
    }
    return {
      inputs: Object.fromEntries(Object.entries(this.inputs).filter(([name]) => needed.has(name))),
      outputs: Object.fromEntries(outputs),
      nodes: nodes.reverse(),
      constants: this.constants.filter(({ name }) => needed.has(name)),
      declared: new Map([...this.declared].filter(([name]) => needed.has(name))),
    };
  }
}
