/** Work in numbered chunks that several threads may share. */

export interface Kernel<Input, Output> {
  /** Other threads find the kernel by this name. It is declared, because a bundler may rename functions. */
  name: string;
  /**
   * Prepares one thread, and returns the function that does a chunk. Chunks may come in any order, and one may be done
   * twice, so what it writes to shared memory must depend on nothing that other chunks write. The input is cloned for
   * other threads: an instance of a class arrives as its fields.
   */
  prepare(input: Input): (chunk: number) => Output;
}

/** Gives the outputs of all chunks, in order. */
export type RunChunks = <Input, Output>(kernel: Kernel<Input, Output>, input: Input, chunks: number) => Output[];

export const onThisThread: RunChunks = (kernel, input, chunks) => {
  const doChunk = kernel.prepare(input);
  return Array.from({ length: chunks }, (_, chunk) => doChunk(chunk));
};

interface ArrayType<Values> {
  new (buffer: ArrayBufferLike): Values;
  BYTES_PER_ELEMENT: number;
}

/** Allocates zeros that other threads see without a copy. */
export function sharedArray<Values>(Type: ArrayType<Values>, length: number): Values {
  return new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}
