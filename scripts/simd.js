// Compiles the matrix kernels to WebAssembly.
import { main } from 'assemblyscript/asc';

// Warning 201 is about 64-bit addresses, which are not used.
const flags = [
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--noAssert',
  '--disableWarning',
  '201',
  '-O3',
  '--outFile',
  'dist/core/simd.wasm',
];
const { error } = await main(['simd/index.ts', ...flags], { stderr: process.stderr });
if (error) throw error;
