/** The kernels that threads can share on one cloud. Each worker of a pool loads this module. */
export { distanceRows } from './metric.js';
export { scanAlphaEdges } from './scan/alpha-edges.js';
export { scanAlphaTriangles } from './scan/alpha-triangles.js';
export { scanRipsSimplices } from './scan/rips.js';
export { scanSparseAlpha } from './sparse/alpha.js';
export { searchTree } from './sparse/near-pairs.js';
export { scanSparseRips } from './sparse/rips-scan.js';
export { scanLunes } from './unsorted/lunes.js';
