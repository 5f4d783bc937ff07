/** An ONNX graph under construction. Values are known by name. */
import type { InputSpec } from './computation.js';

export type AttributeValue = number | number[] | string | { float: number };
export type Attributes = Record<string, AttributeValue>;

export interface GraphNode {
  operator: string;
  inputs: string[];
  output: string;
  attributes: Attributes;
}

export interface Constant {
  name: string;
  dtype: string;
  shape: number[];
  data: ArrayBufferView;
}

export interface Graph {
  inputs: Record<string, InputSpec>;
  /** The element type of each output. */
  outputs: Record<string, string>;
  nodes: GraphNode[];
  constants: Constant[];
}

export class GraphBuilder {
  private readonly nodes: GraphNode[] = [];
  private readonly constants: Constant[] = [];

  constructor(private readonly inputs: Record<string, InputSpec>) {}

  node(operator: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `${operator}:${this.nodes.length}`;
    this.nodes.push({ operator, inputs, output, attributes });
    return output;
  }

  constant(data: ArrayBufferView, shape: number[], dtype: string): string {
    const name = `constant:${this.constants.length}`;
    this.constants.push({ name, dtype, shape, data });
    return name;
  }

  /** A constant list of int64, the type in which ONNX takes shapes and axes. */
  integers(values: readonly number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length], 'int64');
  }

  /** Names the outputs, and drops whatever none of them needs. */
  finish(outputs: Record<string, { value: string; dtype: string }>): Graph {
    const namers = Object.entries(outputs).map(([output, { value }]): GraphNode => {
      if (output in this.inputs) throw new Error(`"${output}" names both an input and an output`);
      return { operator: 'Identity', inputs: [value], output, attributes: {} };
    });
    const needed = new Set(Object.keys(outputs));
    const nodes: GraphNode[] = [];
    for (const node of [...this.nodes, ...namers].reverse()) {
      if (!needed.has(node.output)) continue;
      nodes.push(node);
      for (const input of node.inputs) needed.add(input);
    }
    return {
      inputs: Object.fromEntries(Object.entries(this.inputs).filter(([name]) => needed.has(name))),
      outputs: Object.fromEntries(Object.entries(outputs).map(([name, { dtype }]) => [name, dtype])),
      nodes: nodes.reverse(),
      constants: this.constants.filter(({ name }) => needed.has(name)),
    };
  }
}
