// Persistence as in a textbook: list every simplex, sort them, and reduce the boundary matrix. It shares no code with src/.
import { distance } from './numbers.js';

/** By Heron's formula, unless the triangle is right-angled or obtuse. */
function enclosingDiameter(sides) {
  const [c, b, a] = sides.toSorted((x, y) => x - y);
  if (a * a >= (b * b + c * c) * (1 - 1e-12)) return a;
  const half = (a + b + c) / 2;
  return Math.max(a, (a * b * c) / (2 * Math.sqrt(half * (half - a) * (half - b) * (half - c))));
}

export function textbookDiagrams(points, complex, between = (i, j) => distance(points[i], points[j])) {
  const simplices = [];
  for (let i = 0; i < points.length; i++) {
    simplices.push({ vertices: [i], value: 0 });
    for (let j = 0; j < i; j++) {
      simplices.push({ vertices: [i, j], value: between(i, j) });
      for (let k = 0; k < j; k++) {
        const sides = [between(i, j), between(i, k), between(j, k)];
        simplices.push({
          vertices: [i, j, k],
          value: complex === 'rips' ? Math.max(...sides) : enclosingDiameter(sides),
        });
      }
    }
  }
  simplices.sort((a, b) => a.value - b.value || a.vertices.length - b.vertices.length);
  const positions = new Map(simplices.map(({ vertices }, position) => [vertices.join(), position]));

  const columnWithPivot = new Map();
  const diagrams = [[[0, Infinity]], []];
  for (const { vertices, value } of simplices.filter((simplex) => simplex.vertices.length > 1)) {
    const column = new Set(vertices.map((_, dropped) => positions.get(vertices.toSpliced(dropped, 1).join())));
    while (columnWithPivot.has(Math.max(...column))) {
      for (const face of columnWithPivot.get(Math.max(...column))) if (!column.delete(face)) column.add(face);
    }
    if (column.size === 0) continue;
    columnWithPivot.set(Math.max(...column), column);
    diagrams[vertices.length - 2].push([simplices[Math.max(...column)].value, value]);
  }
  return diagrams;
}
