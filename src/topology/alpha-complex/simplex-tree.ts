/** A simplex tree (Boissonnat and Maria): a simplex is the path of its rising vertices. Each level is flat arrays. */

/** The simplices of one dimension, in lexicographic order. */
export interface Level {
  /** A parent is the simplex without its last vertex: a position in the level above, or 0 for a vertex. */
  parents: ArrayLike<number>;
  lastVertices: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface Simplex {
  /** The vertices are rising rows of the input. */
  vertices: number[];
  value: number;
}

/** The children of the simplex at a position start at that entry, and end at the next. */
function childStarts({ parents }: Level, count: number): Int32Array {
  const starts = new Int32Array(count + 1);
  for (let child = 0; child < parents.length; child++) starts[parents[child] + 1]++;
  for (let parent = 0; parent < count; parent++) starts[parent + 1] += starts[parent];
  return starts;
}

export class SimplexTree {
  readonly #starts: Int32Array[];

  /** A power is a squared radius minus the point's weight. */
  constructor(
    readonly levels: readonly Level[],
    readonly unit: 'diameter' | 'power',
  ) {
    this.#starts = levels.map((level, depth) => childStarts(level, levels[depth - 1]?.values.length ?? 1));
  }

  get counts(): number[] {
    return this.levels.map(({ values }) => values.length);
  }

  /** Returns the value at which a simplex enters, or nothing if the tree lacks it. Vertices may come in any order. */
  filtration(vertices: readonly number[]): number | undefined {
    const position = this.positionOf(vertices.toSorted((a, b) => a - b));
    return position < 0 ? undefined : this.levels[vertices.length - 1].values[position];
  }

  /** Lists the simplices by dimension, and then in lexicographic order. */
  *simplices(): Generator<Simplex> {
    for (const [dimension, { values }] of this.levels.entries()) {
      for (let position = 0; position < values.length; position++)
        yield { vertices: this.verticesAt(dimension, position), value: values[position] };
    }
  }

  /** Finds a simplex within its level, or returns −1. The vertices must rise. */
  positionOf(vertices: readonly number[]): number {
    if (vertices.length === 0 || vertices.length > this.levels.length) return -1;
    let position = 0;
    for (let depth = 0; depth < vertices.length && position >= 0; depth++)
      position = this.childOf(depth, position, vertices[depth]);
    return position;
  }

  /** Finds the simplex of a dimension that is this parent and vertex, or returns −1. */
  childOf(dimension: number, parent: number, vertex: number): number {
    const { lastVertices } = this.levels[dimension];
    let low = this.#starts[dimension][parent];
    for (let high = this.#starts[dimension][parent + 1]; low < high; ) {
      const middle = (low + high) >> 1;
      if (lastVertices[middle] === vertex) return middle;
      if (lastVertices[middle] < vertex) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  verticesAt(dimension: number, position: number): number[] {
    const { parents, lastVertices } = this.levels[dimension];
    return [...(dimension > 0 ? this.verticesAt(dimension - 1, parents[position]) : []), lastVertices[position]];
  }

  /** Returns the positions of a simplex's facets in the level above, with −1 for any that is missing. */
  facetsOf(vertices: readonly number[]): number[] {
    return vertices.map((_, dropped) => this.positionOf(vertices.toSpliced(dropped, 1)));
  }
}
