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

/** Allocates memory that `release` can give back at once. The garbage collector would hold a model's weights for minutes. */
export function releasableBuffer(bytes: number): ArrayBuffer {
  return new ArrayBuffer(bytes, { maxByteLength: bytes });
}

export function releasableTensor(shape: number[]): FloatTensor {
  const size = sizeOf(shape);
  return { shape, data: new Float32Array(releasableBuffer(size * Float32Array.BYTES_PER_ELEMENT), 0, size) };
}

/** Empties tensors that nothing will read again. */
export function release(tensors: Record<string, HostTensor>): void {
  for (const { data } of Object.values(tensors)) {
    if (data.buffer instanceof ArrayBuffer && data.buffer.resizable) data.buffer.resize(0);
  }
}

export function zerosLike({ shape }: HostTensor): FloatTensor {
  return { shape, data: new Float32Array(sizeOf(shape)) };
}

export function allFinite({ data }: Pick<HostTensor, 'data'>): boolean {
  const { length } = data;
  for (let index = 0; index < length; index++) if (!Number.isFinite(data[index])) return false;
  return true;
}

/** Returns a view of one row of a [rows, width] tensor. */
export function vectorAt({ shape: [, width], data }: FloatTensor, row: number): Float32Array {
  return data.subarray(row * width, (row + 1) * width);
}

export function bytesIn(tensors: Record<string, FloatTensor>): number {
  return Object.values(tensors).reduce((total, { data }) => total + data.byteLength, 0);
}
