import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { indexSafetensors, readTensors, writeSafetensors } from '../../dist/io/safetensors.js';
import { scratch, scratchFile } from '../support/files.js';

const read = async (path) => readTensors(await indexSafetensors(path));

test('tensors come back as written, and any shorter file is named as damaged', async (t) => {
  const path = join(scratch(t), 'x.safetensors');
  const tensors = {
    odd: { shape: [3], data: Int32Array.of(1, -2, 3) },
    bars: { shape: [1, 2], data: Float64Array.of(0.1, Infinity) },
    empty: { shape: [0, 2], data: new Float32Array(0) },
  };
  await writeSafetensors(path, tensors);
  t.deepEqual(await read(path), tensors);
  const bytes = readFileSync(path);
  for (let length = 0; length < bytes.length; length += 7) {
    writeFileSync(path, bytes.subarray(0, length));
    await t.throwsAsync(indexSafetensors(path), { name: 'UserError', message: /cut short/ });
  }
});

test('half precision is widened exactly', async (t) => {
  const header = Buffer.from(
    JSON.stringify({
      half: { dtype: 'F16', shape: [4], data_offsets: [0, 8] },
      brain: { dtype: 'BF16', shape: [2], data_offsets: [8, 12] },
    }),
  );
  const body = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0x3f80, 0xc049);
  const bytes = Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(body.buffer),
  ]);
  const { half, brain } = await read(scratchFile(t, 'x.safetensors', bytes));
  t.deepEqual([...half.data, ...brain.data], [1, -2.5, 2 ** -24, 65504, 1, -3.140625]);
});
