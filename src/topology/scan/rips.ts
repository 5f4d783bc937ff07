/** Finds the Rips simplices that have no apparent pair, in a filtration whose edges are all in order. */
import { range } from '../../core/arrays.js';
import type { Kernel } from '../../core/parallel.js';
import { EarlierEdges } from '../edge-set.js';
import { Filtration, type FiltrationFields } from '../filtration.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import { IN_FOREST } from './apexes.js';
import { CliqueSearch } from './cliques.js';

export const RIPS_EDGES_PER_CHUNK = 1024;

/** This scan is so quick that threads would gain nothing. */
export function scanRipsEdges(filtration: Filtration, apexes: Int16Array): Scanned {
  const earlier = new EarlierEdges(filtration);
  const columns = new PairList();
  for (let edge = 0; edge < filtration.edges.count; edge++) {
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    if (apexes[edge] !== IN_FOREST) {
      apexes[edge] = earlier.firstCommon(i, j);
      if (apexes[edge] < 0) columns.add(filtration.edgeValue(edge), filtration.edgeValue(edge), edge, NO_COFACET);
    }
    earlier.toggle(i, j);
  }
  return { bars: new Float64Array(0), columns: columns.take() };
}

interface Input {
  filtration: FiltrationFields;
  dimension: number;
}

/** Scans dimensions from 2 up. Apparent pairs have no length in Rips, so there are no bars. */
export const scanRipsSimplices: Kernel<Input, Scanned> = {
  name: 'scanRipsSimplices',
  prepare({ filtration: fields, dimension }) {
    const filtration = new Filtration(fields);
    const [earlier, columns] = [new EarlierEdges(filtration), new PairList()];
    const { bits, words } = earlier;
    const digits = Int32Array.from(range(filtration.size));
    const search = new CliqueSearch(columns, dimension - 1, filtration.size, digits);
    const lune = search.startWith(bits, words);
    return (chunk) => {
      const first = chunk * RIPS_EDGES_PER_CHUNK;
      const end = Math.min(filtration.edges.count, first + RIPS_EDGES_PER_CHUNK);
      for (let edge = first; edge < end; edge++) {
        const i = filtration.head(edge);
        const j = filtration.tail(edge);
        earlier.moveTo(edge);
        for (let word = 0; word < words; word++) lune[word] = bits[i * words + word] & bits[j * words + word];
        search.scan(edge, filtration.edgeValue(edge), filtration.size - 1);
      }
      return { bars: new Float64Array(0), columns: columns.take() };
    };
  },
};
