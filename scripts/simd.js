// Compiles the matrix kernels to WebAssembly.
import { main } from 'assemblyscript/asc';

const flags = ['--enable', 'simd', '--runtime', 'stub', '--noAssert', '-O3', '--outFile', 'dist/core/products.wasm'];
const { error } = await main(['simd/products.ts', ...flags], { stderr: process.stderr });
if (error) throw error;
