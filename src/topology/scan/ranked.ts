/** Scans a filtration whose edges are all in order, one dimension after another. */
import type { RunChunks } from '../../core/parallel.js';
import { AlphaTriangleCoboundary } from '../coboundary/alpha-triangles.js';
import { EdgeCoboundary } from '../coboundary/edges.js';
import { RipsCoboundary } from '../coboundary/rips-simplices.js';
import type { Filtration } from '../filtration.js';
import type { ScanDimension } from '../skeleton.js';
import { HEADS_PER_CHUNK, scanAlphaEdges } from './alpha-edges.js';
import { EDGES_PER_CHUNK, scanAlphaTriangles } from './alpha-triangles.js';
import { triangleApexes } from './apexes.js';
import { RIPS_EDGES_PER_CHUNK, scanRipsEdges, scanRipsSimplices } from './rips.js';
import type { DeviceScans } from './with-device.js';

/** `done` has the scans that a device has made already. */
export function rankedScans(
  filtration: Filtration,
  apexes: Int16Array,
  run: RunChunks,
  done?: DeviceScans,
): ScanDimension {
  const { size, edges, isAlpha } = filtration;
  return (dimension) => {
    let scanned = done?.scanned[dimension - 1];
    if (dimension === 1) {
      scanned ??= isAlpha
        ? run(scanAlphaEdges, { filtration, apexes }, Math.ceil(size / HEADS_PER_CHUNK))
        : [scanRipsEdges(filtration, apexes)];
      return { scanned, coboundary: new EdgeCoboundary(filtration, apexes) };
    }
    if (!isAlpha) {
      scanned ??= run(scanRipsSimplices, { filtration, dimension }, Math.ceil(edges.count / RIPS_EDGES_PER_CHUNK));
      return { scanned, coboundary: new RipsCoboundary(filtration, dimension) };
    }
    const triangles = done?.triangles ?? triangleApexes(filtration);
    scanned ??= run(
      scanAlphaTriangles,
      { filtration, edgeApexes: apexes, ...triangles },
      Math.ceil(edges.count / EDGES_PER_CHUNK),
    );
    return { scanned, coboundary: new AlphaTriangleCoboundary(filtration, triangles) };
  };
}
