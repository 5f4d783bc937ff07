/** An n-dimensional array in ordinary memory, in row-major order. */
export interface HostTensor<Data = Float32Array | Float64Array | Int32Array> {
  shape: number[];
  data: Data;
}

export type FloatTensor = HostTensor<Float32Array>;

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}
