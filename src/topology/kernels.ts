/** The work on one cloud that threads can share. */
export { distanceRows } from './metric.js';
export { scanAlphaEdges } from './scan/alpha-edges.js';
export { scanAlphaTriangles } from './scan/alpha-triangles.js';
export { scanRipsSimplices } from './scan/rips.js';
