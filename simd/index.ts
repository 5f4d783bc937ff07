// AssemblyScript, which `scripts/simd.js` compiles to WebAssembly. `src/core/simd.ts` lays out the memory.
export { diagonalise, undoSteps } from './eigen';
export { cholesky, orthonormalise, substitute } from './factors';
export { combine, pack, sumRoots, transpose } from './products';
