/** Reads NumPy's .npy files. npyjs parses them, but heeds neither Fortran order nor a file that is cut short. */
import { parse } from 'npyjs';
import { errorMessage, UserError } from '../core/errors.js';
import { type HostTensor, sizeOf } from '../core/tensor.js';
import { readBytes } from './text.js';

/** Reorders values from Fortran order, in which the first axis changes fastest. */
function inRowOrder(data: Float64Array, shape: number[]): Float64Array {
  const strides = shape.map((_, axis) => sizeOf(shape.slice(0, axis)));
  return data.map((_, index) => {
    let [left, source] = [index, 0];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      source += (left % shape[axis]) * strides[axis];
      left = Math.floor(left / shape[axis]);
    }
    return data[source];
  });
}

export async function readNpy(path: string, mostAxes = 2): Promise<HostTensor<Float64Array>> {
  const bytes = new Uint8Array(await readBytes(path));
  const refuse = (fault: string): never => {
    throw new UserError(`${path} ${fault}. Save it again with numpy.save(path, array.astype("float64")).`);
  };
  let array: ReturnType<typeof parse>;
  try {
    array = parse(bytes.buffer);
  } catch (error) {
    return refuse(`is not a whole .npy file of little-endian numbers (${errorMessage(error)})`);
  }
  const { shape, dtype, fortranOrder } = array;
  if (!/^[fiub]\d$/.test(dtype)) refuse(`holds ${dtype}, not real numbers`);
  const data = Float64Array.from(array.data as unknown as ArrayLike<number | bigint>, Number);
  if (data.length !== sizeOf(shape)) refuse(`has ${data.length} of the ${sizeOf(shape)} values that its header names`);
  if (shape.length < 1 || shape.length > mostAxes)
    throw new UserError(
      `${path} has ${shape.length} axes. Save a table with a point in each row, or one for each layer.`,
    );
  return { shape, data: fortranOrder ? inRowOrder(data, shape) : data };
}
