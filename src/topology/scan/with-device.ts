/** The scans of H1 and H2 with a device's proposals. They go in rounds: the device proposes, and the threads settle. */
import { range } from '../../core/arrays.js';
import type { RunChunks } from '../../core/parallel.js';
import { reach, TriangleCentre } from '../balls.js';
import type { Filtration } from '../filtration.js';
import { BIRTH, NO_COFACET, PAIR_WIDTH, PairList, type Pairs, type Scanned, SIMPLEX } from '../pairs.js';
import { HEADS_PER_CHUNK, scanAlphaEdges } from './alpha-edges.js';
import { EDGES_PER_CHUNK, scanAlphaTriangles } from './alpha-triangles.js';
import { IN_FOREST, type TriangleApexes, triangleApexes } from './apexes.js';
import {
  BLOCK,
  firstBelowCutoff,
  MARGIN,
  NEVER,
  type OpenSearcher,
  PROPOSED,
  type Proposals,
  type Searcher,
  type SearchTable,
  type TriangleQueries,
} from './proposals.js';
import { RIPS_EDGES_PER_CHUNK, scanRipsSimplices } from './rips.js';

export interface DeviceScans {
  /** The lists start at dimension 1. */
  scanned: Scanned[][];
  triangles?: TriangleApexes;
}

const CHUNKS_OF_HEADS = 16;
const TRIANGLES_PER_ROUND = 2 ** 20;
const RIPS_CHUNKS_PER_ROUND = 16;
/** Multiplied by this, `NEVER` still rules a vertex out, and a distance stays within the margin. */
const LEAST_WEIGHT = 1e-20;

/** Rips is searched by the ranks of edges, and Alpha by squared distances over `unit`. */
function tableOf({ size, squared, edges, isAlpha }: Filtration, unit: number): SearchTable {
  const columns = BLOCK * Math.max(PROPOSED, Math.ceil(size / BLOCK));
  const data = new Float32Array(size * columns).fill(NEVER);
  for (let i = 0; i < size; i++) {
    // A distance that is too long to matter may be listed as shorter: the CPU then looks at more than it must.
    for (let j = 0; j < size; j++)
      data[i * columns + j] = isAlpha ? Math.min(squared[i * size + j] / unit, 4) : edges.ranks[i * size + j];
    data[i * columns + i] = NEVER;
  }
  return { rows: size, columns, data, combine: isAlpha ? 'sum' : 'max' };
}

function withMargin(cutoff: number): number {
  return cutoff * (1 + MARGIN.relative) + MARGIN.absolute;
}

function emptyQueries(count: number): TriangleQueries {
  const [vertices, weights] = [range(3).map(() => new Int32Array(count)), range(3).map(() => new Float32Array(count))];
  return { vertices, weights, cutoffs: new Float32Array(count) };
}

class DeviceScanner {
  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
    private readonly searcher: Searcher,
    private readonly unit: number,
    private readonly run: RunChunks,
  ) {}

  async scanEdges(): Promise<Scanned[]> {
    const { filtration, apexes, unit } = this;
    const { size, squared, edges, isAlpha } = filtration;
    const scanned: Scanned[] = [];
    for (let firstChunk = 0; firstChunk * HEADS_PER_CHUNK < size; firstChunk += CHUNKS_OF_HEADS) {
      const first = firstChunk * HEADS_PER_CHUNK;
      const end = Math.min(size, first + CHUNKS_OF_HEADS * HEADS_PER_CHUNK);
      const heads = Int32Array.from(range(end - first), (offset) => first + offset);
      const cutoffs = new Float32Array(end * heads.length);
      for (let j = 0, query = 0; j < end; j++) {
        for (let cell = j * size + first; cell < j * size + end; cell++)
          cutoffs[query++] = withMargin(isAlpha ? squared[cell] / unit : edges.ranks[cell]);
      }
      const proposals = await this.searcher.ofEdges(heads, end, cutoffs);
      const round = { ...proposals, firstChunk, unit, heads: heads.length };
      if (isAlpha)
        scanned.push(
          ...this.run(scanAlphaEdges, { filtration, apexes, round }, Math.ceil(heads.length / HEADS_PER_CHUNK)),
        );
      else scanned.push({ bars: new Float64Array(0), columns: this.settleRipsEdges(first, end, proposals) });
    }
    return scanned;
  }

  private settleRipsEdges(first: number, end: number, proposals: Proposals): Pairs {
    const { filtration, apexes } = this;
    const { size, edges } = filtration;
    const columns = new PairList();
    const ends = new Int32Array(2);
    for (let j = 0; j < end; j++) {
      for (let i = Math.max(first, j + 1); i < end; i++) {
        const edge = edges.ranks[j * size + i];
        if (edge >= edges.count || apexes[edge] === IN_FOREST) continue;
        filtration.unpack(edge, ends);
        const apex = filtration.firstInLune(
          ends,
          edge,
          firstBelowCutoff(proposals, j * (end - first) + i - first, size),
          size,
        );
        if (apex < size) apexes[edge] = apex;
        else columns.add(filtration.edgeValue(edge), filtration.edgeValue(edge), edge, NO_COFACET);
      }
    }
    return columns.take();
  }

  async scanAlphaTriangles(triangles: TriangleApexes): Promise<Scanned[]> {
    const { filtration, unit } = this;
    const { count } = filtration.edges;
    const edgeAt = (chunk: number): number => Math.min(count, chunk * EDGES_PER_CHUNK);
    const scanned: Scanned[] = [];
    for (let firstChunk = 0, end = 1; edgeAt(firstChunk) < count; firstChunk = end++) {
      const firstSlot = triangles.starts[edgeAt(firstChunk)];
      while (edgeAt(end) < count && triangles.starts[edgeAt(end)] - firstSlot < TRIANGLES_PER_ROUND) end++;
      const proposals = await this.searcher.ofTriangles(this.alphaQueries(triangles, edgeAt(firstChunk), edgeAt(end)));
      const input = { filtration, edgeApexes: this.apexes, ...triangles, round: { ...proposals, firstChunk, unit } };
      for (const chunk of this.run(scanAlphaTriangles, input, end - firstChunk)) scanned.push(chunk);
    }
    return scanned;
  }

  /** Makes a query for each slot of these edges, even those that are no triangle. */
  private alphaQueries({ starts }: TriangleApexes, firstEdge: number, endEdge: number): TriangleQueries {
    const { filtration } = this;
    const { size, squared, edges } = filtration;
    const queries = emptyQueries(starts[endEdge] - starts[firstEdge]);
    const { vertices, weights, cutoffs } = queries;
    const centre = new TriangleCentre();
    for (let edge = firstEdge, query = 0; edge < endEdge; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      for (let place = 0; place < starts[edge + 1] - starts[edge]; place++, query++) {
        const k = edges.neighbours[i * size + place];
        if (edges.ranks[j * size + k] >= edge) continue;
        centre.locate(squared[i * size + j], squared[i * size + k], squared[j * size + k]);
        vertices[0][query] = i;
        vertices[1][query] = j;
        vertices[2][query] = k;
        weights[0][query] = Math.max(centre.atI, LEAST_WEIGHT);
        weights[1][query] = Math.max(centre.atJ, LEAST_WEIGHT);
        weights[2][query] = Math.max(centre.atK, LEAST_WEIGHT);
        cutoffs[query] = withMargin(reach(centre.value, filtration.triangleValue(i, j, k)) / this.unit);
      }
    }
    return queries;
  }

  /** The device searches for those triangles that their edge's own apex does not settle. */
  async scanRipsTriangles(): Promise<Scanned[]> {
    const { filtration } = this;
    const chunks = Math.ceil(filtration.edges.count / RIPS_EDGES_PER_CHUNK);
    const scanned: Scanned[] = [];
    for (let firstChunk = 0; firstChunk < chunks; firstChunk += RIPS_CHUNKS_PER_ROUND) {
      const input = { filtration, dimension: 2, unsearchedFrom: firstChunk };
      for (const { bars, columns } of this.run(
        scanRipsSimplices,
        input,
        Math.min(RIPS_CHUNKS_PER_ROUND, chunks - firstChunk),
      ))
        scanned.push({ bars, columns: await this.withoutApparent(columns) });
    }
    return scanned;
  }

  private async withoutApparent(triangles: Pairs): Promise<Pairs> {
    const { filtration } = this;
    const queries = emptyQueries(triangles.length / PAIR_WIDTH);
    const corners = new Int32Array(3);
    const unpack = (query: number): number => filtration.unpack(triangles[query * PAIR_WIDTH + SIMPLEX], corners);
    for (const query of queries.cutoffs.keys()) {
      queries.cutoffs[query] = withMargin(unpack(query));
      for (let corner = 0; corner < 3; corner++) queries.vertices[corner][query] = corners[corner];
    }
    const proposals = await this.searcher.ofTriangles(queries);
    const columns = new PairList();
    for (const query of queries.cutoffs.keys()) {
      const edge = unpack(query);
      if (
        filtration.firstInLune(corners, edge, firstBelowCutoff(proposals, query, filtration.size), corners[2]) <
        corners[2]
      )
        continue;
      const value = triangles[query * PAIR_WIDTH + BIRTH];
      columns.add(value, value, triangles[query * PAIR_WIDTH + SIMPLEX], NO_COFACET);
    }
    return columns.take();
  }
}

/** Scans up to H2, and fills in the edges' `apexes`. */
export async function scanWithDevice(
  filtration: Filtration,
  apexes: Int16Array,
  maxDim: number,
  open: OpenSearcher,
  run: RunChunks,
): Promise<DeviceScans> {
  if (maxDim === 0) return { scanned: [] };
  const unit = filtration.ceiling || 1;
  const searcher = open(tableOf(filtration, unit));
  const scanner = new DeviceScanner(filtration, apexes, searcher, unit, run);
  try {
    const edges = await scanner.scanEdges();
    if (maxDim === 1) return { scanned: [edges] };
    if (!filtration.isAlpha) return { scanned: [edges, await scanner.scanRipsTriangles()] };
    const triangles = triangleApexes(filtration);
    return { scanned: [edges, await scanner.scanAlphaTriangles(triangles)], triangles };
  } finally {
    await searcher.dispose();
  }
}
