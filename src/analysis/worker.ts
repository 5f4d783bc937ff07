/** Lists the functions that an analysis thread can run. */
export { drawNoise, observeLayer, prepareLayer } from './draws/steps.js';
export { reductionsOf } from './layer.js';
export { withAngles } from './loops/leading-loop.js';
export { mapLayer } from './maps.js';
export { compareStates } from './similarity.js';
export { probeDirections } from './transfer.js';
