// Persistence as in a textbook: list every simplex, sort them, and reduce the boundary matrix. It shares no code with src/.
import { Matrix, solve } from 'ml-matrix';
import { distance } from './numbers.js';

const facetsOf = (vertices) => vertices.map((_, dropped) => vertices.toSpliced(dropped, 1));

/** The diameter of the sphere through the points, from their coordinates, or 0 unless its centre is well inside them. */
function innerCircumsphere([origin, ...others]) {
  const offsets = new Matrix(others.map((point) => point.map((value, axis) => value - origin[axis])));
  const gram = offsets.mmul(offsets.transpose());
  const weights = solve(gram, Matrix.columnVector(gram.diag()).div(2), true).to1DArray();
  const centre = Matrix.rowVector(weights).mmul(offsets).to1DArray();
  const radius = Math.hypot(...centre);
  const isThroughAll = offsets
    .to2DArray()
    .every((offset) => Math.abs(distance(offset, centre) - radius) < 1e-9 * radius);
  return isThroughAll && [1 - weights.reduce((a, b) => a + b), ...weights].every((weight) => weight > 1e-9)
    ? 2 * radius
    : 0;
}

/** In order. Each has `vertices`, `value`, and `facets` as positions. */
export function textbookFiltration(points, settings, between = (i, j) => distance(points[i], points[j])) {
  const { complex, maxDim = 1, threshold = Number.MAX_VALUE } = settings;
  if (complex !== 'rips' && complex !== 'alpha') throw new Error(`No such complex: ${complex}`);
  const values = new Map();
  let level = points.map((_, vertex) => [vertex]);
  const simplices = [];
  for (let size = 1; size <= maxDim + 2; size++) {
    for (const vertices of level) {
      const faces =
        size < 3
          ? [size === 2 ? between(...vertices) : 0]
          : facetsOf(vertices).map((facet) => values.get(facet.join()));
      const ball = complex === 'alpha' && size > 2 ? innerCircumsphere(vertices.map((vertex) => points[vertex])) : 0;
      const value = Math.max(ball, ...faces);
      values.set(vertices.join(), value);
      if (value <= threshold) simplices.push({ vertices, value });
    }
    level = level.flatMap((vertices) =>
      points.flatMap((_, next) => (next > vertices.at(-1) ? [[...vertices, next]] : [])),
    );
  }
  simplices.sort((a, b) => a.value - b.value || a.vertices.length - b.vertices.length);
  const positions = new Map(simplices.map(({ vertices }, position) => [vertices.join(), position]));
  const facets = (vertices) =>
    vertices.length > 1 ? facetsOf(vertices).map((facet) => positions.get(facet.join())) : [];
  return { positions, simplices: simplices.map((simplex) => ({ ...simplex, facets: facets(simplex.vertices) })) };
}

/** Reduces a chain, given as a BigInt of positions, and returns what is left with the last column that was added. */
function reduced(chain, columns) {
  let [rest, latest] = [chain, -1];
  for (;;) {
    const digits = rest.toString(16);
    const pivot = 4 * digits.length + 27 - Math.clz32(Number.parseInt(digits[0], 16));
    const owner = rest > 0n && columns.get(pivot);
    if (!owner) return { rest, pivot, latest };
    rest ^= owner.chain;
    latest = Math.max(latest, owner.position);
  }
}

const chainOf = (positions) => positions.reduce((chain, position) => chain ^ (1n << BigInt(position)), 0n);

/** The reduced columns by pivot, and the positions of the simplices that start a class. */
function reduceAll(simplices) {
  const columns = new Map();
  const births = [];
  for (const [position, { facets }] of simplices.entries()) {
    const { rest, pivot } = reduced(chainOf(facets), columns);
    if (rest > 0n) columns.set(pivot, { chain: rest, position });
    else births.push(position);
  }
  return { columns, births };
}

export function textbookDiagrams(points, settings, between) {
  const { simplices } = textbookFiltration(points, settings, between);
  const { columns, births } = reduceAll(simplices);
  const diagrams = Array.from({ length: (settings.maxDim ?? 1) + 1 }, () => []);
  for (const birth of births) {
    const [{ vertices, value }, death] = [simplices[birth], simplices[columns.get(birth)?.position]?.value ?? Infinity];
    if (death > value) diagrams[vertices.length - 1]?.push([value, death]);
  }
  return diagrams;
}

/** Gives a function that tells when a closed walk first exists, and when it becomes a boundary. */
export function textbookLifetimes(points, settings) {
  const { simplices, positions } = textbookFiltration(points, { ...settings, maxDim: 1 });
  const { columns } = reduceAll(simplices);
  return (walk) => {
    const edges = walk.map((vertex, step) => positions.get([vertex, walk.at(step - 1)].sort((a, b) => a - b).join()));
    const { rest, latest } = reduced(chainOf(edges), columns);
    return [simplices[Math.max(...edges)].value, rest > 0n ? Infinity : simplices[latest].value];
  };
}
