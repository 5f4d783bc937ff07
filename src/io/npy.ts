/** NumPy's .npy files. npyjs parses them, but heeds neither Fortran order nor a file that is cut short. */
import { parse } from 'npyjs';
import { errorMessage, UserError } from '../core/errors.js';
import { transpose } from '../core/matrix.js';
import { type HostTensor, sizeOf } from '../core/tensor.js';
import { readBytes } from './text.js';

/** Of one or two axes. */
export async function readNpy(path: string): Promise<HostTensor<Float64Array>> {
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
  if (shape.length < 1 || shape.length > 2)
    throw new UserError(`${path} has ${shape.length} axes. Save one table of it, with a point in each row.`);
  const isTurned = fortranOrder && shape.length === 2;
  return { shape, data: isTurned ? transpose({ rows: shape[1], columns: shape[0], data }).data : data };
}
