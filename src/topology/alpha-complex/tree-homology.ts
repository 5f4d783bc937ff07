/** Computes the persistence of a stored complex, by the same reducer as the implicit ones. */
import { range } from '../../core/arrays.js';
import { cutOffBars, type Homology, SHORTEST_BAR, type Simplices } from '../diagram.js';
import { NO_COFACET } from '../pairs.js';
import { type Coboundary, CohomologyReducer } from '../reducer.js';
import type { SimplexTree } from './simplex-tree.js';

interface Bar {
  birth: number;
  death: number;
  /** These two are positions in their levels. */
  simplex: number;
  cofacet: number;
}

function orderOf({ levels }: SimplexTree, dimension: number): number[] {
  const { values } = levels[dimension];
  return range(values.length).sort((a, b) => values[a] - values[b]);
}

/** A cofacet's place in the order stands in for its value, which may be negative. */
function coboundaryOf(tree: SimplexTree, dimension: number): Coboundary {
  const order = orderOf(tree, dimension + 1);
  const cofacets = range(tree.counts[dimension]).map((): number[] => []);
  for (const [place, position] of order.entries()) {
    for (const facet of tree.facetsOf(tree.verticesAt(dimension + 1, position))) cofacets[facet].push(place);
  }
  return {
    visitCofacets(simplex, low, high, visit) {
      for (const place of cofacets[simplex]) if (place + 1 >= low && place + 1 <= high) visit(place + 1, order[place]);
    },
    apparentFacet: () => undefined,
  };
}

function simplicesOf(tree: SimplexTree, dimension: number, bars: Bar[]): Simplices {
  const deathOf = ({ cofacet }: Bar): number[] =>
    cofacet === NO_COFACET ? new Array(dimension + 2).fill(-1) : tree.verticesAt(dimension + 1, cofacet);
  return {
    birth: Int32Array.from(bars.flatMap(({ simplex }) => tree.verticesAt(dimension, simplex))),
    death: Int32Array.from(bars.flatMap(deathOf)),
  };
}

/** The diagrams go up to one dimension below the tree's top. */
export function treeHomology(tree: SimplexTree): Required<Homology> {
  let below: CohomologyReducer | undefined;
  const bars = range(tree.levels.length - 1).map((dimension) => {
    const [own, above] = [tree.levels[dimension].values, tree.levels[dimension + 1].values];
    // The first window holds every cofacet.
    const reducer = new CohomologyReducer(coboundaryOf(tree, dimension), {
      floor: above.length,
      ceiling: above.length,
    });
    const columns = orderOf(tree, dimension).filter((simplex) => !below?.isPivot(simplex));
    const pairs = columns.reverse().map((simplex): Bar => {
      const cofacet = reducer.reduce(simplex, 0).pivot;
      return { birth: own[simplex], death: cofacet === NO_COFACET ? Infinity : above[cofacet], simplex, cofacet };
    });
    below = reducer;
    const lasting = pairs.filter(({ birth, death }) => death - birth > SHORTEST_BAR * Math.abs(birth));
    // The eldest component comes last, as it would outlive any threshold.
    return dimension > 0 ? lasting.reverse() : lasting.sort((a, b) => (a.death === b.death ? 0 : a.death - b.death));
  });
  const diagrams = bars.map((own) => Float64Array.from(own.flatMap(({ birth, death }) => [birth, death])));
  const simplices = bars.map((own, dimension) => simplicesOf(tree, dimension, own));
  return { diagrams, cutOff: diagrams.map(cutOffBars), simplices, cycles: [] };
}
