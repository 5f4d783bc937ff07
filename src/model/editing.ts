/** Edits tokens' states on the device, so that a text's states travel there once for all its edits. */
import { maximum } from '../core/arrays.js';
import type { Matrix } from '../core/matrix.js';
import { CARRIED, type Computation, type DeviceTensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';

/** A token's state loses its coordinates along the orthonormal rows of `basis`, and then moves by `shift`. */
export interface Edit {
  shift: Float64Array;
  basis?: Matrix;
}

/** A copy of the rows of states from `first` on, of which those from `from` to `to` are edited. */
export interface EditedCopy {
  first: number;
  from: number;
  to: number;
  edit: Edit;
}

/** Takes rows of states to [copies, tokens, width], or to [copies, width] if a text has one vector. */
export function editing(width: number, isOneVector: boolean): Computation {
  return {
    inputs: {
      [CARRIED]: { dtype: 'float32', shape: ['rows', width] },
      copiedRows: { dtype: 'int32', shape: ['copies', 'copied'] },
      isEdited: { dtype: 'float32', shape: ['copies', 'copied', 1] },
      shifts: { dtype: 'float32', shape: ['copies', 1, width] },
      bases: { dtype: 'float32', shape: ['bases', 'directions', width] },
      basisOf: { dtype: 'int32', shape: ['copies'] },
    },
    constants: {},
    apply({ [CARRIED]: rows, copiedRows, isEdited, shifts, bases, basisOf }) {
      const [states, basis] = [tf.gather(rows, copiedRows), tf.gather(bases, basisOf)];
      const lost = tf.matMul(tf.matMul(states, basis, false, true), basis);
      const edited = tf.add(states, tf.mul(isEdited, tf.sub(shifts, lost)));
      return { [CARRIED]: isOneVector ? tf.sum(edited, 1) : edited };
    },
    takesTurns: true,
  };
}

/** Each copy has `length` rows. */
export function editInputs(copies: readonly EditedCopy[], length: number): DeviceTensors {
  const [count, width] = [copies.length, copies[0].edit.shift.length];
  const distinct = [...new Set(copies.map(({ edit }) => edit.basis))];
  const directions = maximum([1, ...distinct.map((basis) => basis?.rows ?? 0)]);
  const bases = new Float32Array(distinct.length * directions * width);
  for (const [place, basis] of distinct.entries()) bases.set(basis?.data ?? [], place * directions * width);
  const [copiedRows, isEdited] = [new Int32Array(count * length), new Float32Array(count * length)];
  const shifts = new Float32Array(count * width);
  for (const [copy, { first, from, to, edit }] of copies.entries()) {
    for (let token = 0; token < length; token++) copiedRows[copy * length + token] = first + token;
    isEdited.fill(1, copy * length + from, copy * length + to);
    shifts.set(edit.shift, copy * width);
  }
  return {
    copiedRows: { shape: [count, length], data: copiedRows },
    isEdited: { shape: [count, length, 1], data: isEdited },
    shifts: { shape: [count, 1, width], data: shifts },
    bases: { shape: [distinct.length, directions, width], data: bases },
    basisOf: { shape: [count], data: Int32Array.from(copies, ({ edit }) => distinct.indexOf(edit.basis)) },
  };
}
