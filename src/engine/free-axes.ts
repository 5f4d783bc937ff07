/**
 * Lets one trace serve every batch size and text length. TensorFlow.js needs numbers for shapes, so each free axis
 * stands in as a prime that divides no fixed length. Factoring a traced length then tells which axes it is made of,
 * and the graph computes it afresh on each run.
 */
import type { Computation, InputSpec } from './computation.js';
import type { Factors, GraphBuilder } from './graph.js';

const PRIMES = [1009, 1013, 1019, 1021, 1031, 1033, 1039, 1049, 1051, 1061];

interface FreeAxis {
  standIn: number;
  /** Names the graph value that holds the real length. */
  length: string;
}

export class FreeAxes {
  private readonly axes = new Map<string, FreeAxis>();
  private readonly shapes = new Map<string, string>();

  constructor(
    private readonly graph: GraphBuilder,
    { inputs, constants, variables = {} }: Computation,
  ) {
    const lengths = Object.values({ ...inputs, ...constants, ...variables }).flatMap(({ shape }) => shape);
    const unused = PRIMES.filter((prime) =>
      lengths.every((length) => typeof length === 'string' || length % prime !== 0),
    );
    for (const [input, { shape }] of Object.entries(inputs)) {
      shape.forEach((name, position) => {
        if (typeof name !== 'string' || this.axes.has(name)) return;
        const standIn = unused.shift();
        if (!standIn) throw new Error('Too many free axes');
        this.axes.set(name, { standIn, length: graph.node('Shape', [input], { start: position, end: position + 1 }) });
      });
    }
  }

  standInShape({ shape }: InputSpec): number[] {
    return shape.map((axis) => (typeof axis === 'string' ? (this.axes.get(axis) as FreeAxis).standIn : axis));
  }

  /** Puts a name in place of each free length of a traced shape. */
  named(shape: readonly number[]): InputSpec['shape'] {
    const nameOf = (length: number): string =>
      [...this.axes].find(([, { standIn }]) => standIn === length)?.[0] ?? `free ${length}`;
    return shape.map((length) => (this.isFree(length) ? nameOf(length) : length));
  }

  factorsOf(traced: number): Factors {
    const axis = [...this.axes].find(([, { standIn }]) => traced > 0 && traced % standIn === 0);
    return axis ? [axis[0], ...this.factorsOf(traced / axis[1].standIn)] : [traced];
  }

  isFree(length: number): boolean {
    return length > 0 && [...this.axes.values()].some(({ standIn }) => length % standIn === 0);
  }

  /** Returns the graph value that holds a traced shape's real lengths. */
  realShape(shape: readonly number[]): string {
    if (!shape.some((length) => this.isFree(length))) return this.graph.integers(shape);
    const key = shape.join();
    const value =
      this.shapes.get(key) ??
      this.graph.node(
        'Concat',
        shape.map((length) => this.realLength(length)),
        { axis: 0 },
      );
    this.shapes.set(key, value);
    return value;
  }

  private realLength(traced: number): string {
    const axis = [...this.axes.values()].find(({ standIn }) => traced > 0 && traced % standIn === 0);
    if (!axis) return this.graph.integers([traced]);
    if (traced === axis.standIn) return axis.length;
    return this.graph.node('Mul', [axis.length, this.realLength(traced / axis.standIn)]);
  }
}
