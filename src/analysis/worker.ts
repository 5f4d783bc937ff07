/** Lists the functions that an analysis thread can run. */
export { drawShuffles, fitProbe } from './draws/shuffles.js';
export { describeLayer } from './layer.js';
export { drawLeads } from './loops/lead-null.js';
export { mapLayer } from './maps.js';
export { drawNull, modelLayer } from './null-model.js';
export { probeLayer } from './probes.js';
export { compareStates } from './similarity.js';
