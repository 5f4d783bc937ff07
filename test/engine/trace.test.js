import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { withTablesCut, withUploads } from '../../dist/engine/onnx/large-constants.js';
import { createSession, ortTensor } from '../../dist/engine/onnx/session.js';
import { gelu, layerNorm, linear } from '../../dist/engine/ops.js';
import { tf } from '../../dist/engine/tfjs.js';
import { trace } from '../../dist/engine/trace.js';
import { transposed } from '../../dist/model/files/layout.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';

tf.enableProdMode();
const device = await openDevice('cpu', 1);
const random = (...shape) => ({
  shape,
  data: Float32Array.from(gaussianCloud(1, tf.util.sizeFromShape(shape), shape.length)[0]),
});
const constants = { weight: random(60, 8), bias: random(60), gain: random(60) };
const network = (x, { weight, bias, gain }) => tf.softmax(layerNorm(gelu(linear(x, weight, bias)), gain, bias, 1e-5));

/** The reference is the same function, run eagerly by TensorFlow.js's own backend. */
async function assertMatchesEager(t, program, computation, inputs) {
  const eager = (tensors) =>
    Object.fromEntries(Object.entries(tensors).map(([name, { data, shape }]) => [name, tf.tensor(data, shape)]));
  const outputs = await program.run(inputs);
  for (const [name, expected] of Object.entries(computation.apply(eager(inputs), eager(computation.constants)))) {
    t.deepEqual(outputs[name].shape, expected.shape);
    assertClose(t, outputs[name].data, expected.dataSync(), 1e-5, name);
  }
}

test('one program serves every length of its free axes', async (t) => {
  const computation = {
    inputs: { x: { dtype: 'float32', shape: ['batch', 'length', 8] } },
    constants,
    apply({ x }, weights) {
      const y = tf.reshape(network(tf.reshape(x, [-1, 8]), weights), [x.shape[0], x.shape[1], 60]);
      return { pairs: tf.reshape(tf.matMul(y, y, false, true), [x.shape[0], -1]), total: tf.sum(y, 1) };
    },
  };
  const program = await device.compile(computation);
  for (const [batch, length] of [
    [1, 1],
    [3, 5],
    [2, 17],
  ])
    await assertMatchesEager(t, program, computation, { x: random(batch, length, 8) });
});

test('gradients are traced like anything else', async (t) => {
  const computation = {
    inputs: { x: { dtype: 'float32', shape: [5, 8] } },
    constants,
    apply({ x }, { weight, bias, gain }) {
      const loss = (w, b) => tf.mean(tf.square(network(x, { weight: w, bias: b, gain })));
      const [ofWeight, ofBias] = tf.grads(loss)([weight, bias]);
      return { ofWeight: tf.mul(ofWeight, 100), ofBias: tf.mul(ofBias, 100) };
    },
  };
  await assertMatchesEager(t, await device.compile(computation), computation, { x: random(5, 8) });
});

test('a free length is never frozen into the graph', async (t) => {
  const inputs = { x: { dtype: 'float32', shape: ['rows'] } };
  await t.throwsAsync(trace({ inputs, constants: {}, apply: ({ x }) => ({ y: tf.div(x, x.shape[0]) }) }), {
    message: /frozen/,
  });
  t.is(tf.getBackend(), 'cpu');
});

test('variables are updated in their own memory, and only after every read', async (t) => {
  const variables = { total: { shape: [2], data: Float32Array.of(1, 2) } };
  const computation = { inputs: { x: { dtype: 'float32', shape: [2] } }, constants: {}, variables };
  const program = await device.compile({
    ...computation,
    apply({ x }, held) {
      const total = tf.add(held.total, x);
      return { total, sum: tf.sum(total) };
    },
  });
  const x = { shape: [2], data: Float32Array.of(10, 20) };
  t.deepEqual([(await program.run({ x })).sum.data[0], (await program.run({ x })).sum.data[0]], [33, 63]);
  t.deepEqual([...variables.total.data], [21, 42]);
  await t.throwsAsync(program.run({ x: { shape: [1], data: Float32Array.of(1) } }), { message: /invalid dimensions/ });
  const racing = ({ x }, held) => ({ total: tf.add(held.total, x), old: tf.exp(held.total) });
  await t.throwsAsync(device.compile({ ...computation, apply: racing }), { message: /might be updated before/ });
});

test('nodes that no output needs are dropped', async (t) => {
  const apply = ({ x }, weights) => network(x, weights) && { y: tf.exp(x) };
  const graph = await trace({ inputs: { x: { dtype: 'float32', shape: [2, 8] } }, constants, apply });
  t.deepEqual(
    graph.nodes.map(({ operator }) => operator),
    ['Exp'],
  );
  t.deepEqual(graph.constants, []);
});

test('joining or splitting a free axis is refused, since its stand-in length would be frozen', async (t) => {
  const inputs = { x: { dtype: 'float32', shape: ['length', 2] } };
  for (const work of [(x) => tf.concat([x, x]), (x) => tf.split(x, [1, -1])[0], (x) => tf.unstack(x)[0]])
    await t.throwsAsync(trace({ inputs, constants: {}, apply: ({ x }) => ({ y: work(x) }) }), {
      message: /a free axis/,
    });
});

test('a large table is cut and large constants become inputs, with the same result', async (t) => {
  const [table, weight] = [random(700, 64), random(300, 64)];
  const computation = {
    inputs: { ids: { dtype: 'int32', shape: ['batch', 'length'] } },
    constants: { table, weight },
    apply: ({ ids }, held) => ({ y: linear(tf.reshape(tf.gather(held.table, ids), [-1, 64]), held.weight) }),
  };
  const ids = { shape: [2, 3], data: Int32Array.of(0, 299, 300, 599, 600, 699) };
  const { graph, uploads } = withUploads(withTablesCut(await trace(computation), 300 * 64 * 4), 0);
  t.deepEqual(uploads.map(({ shape }) => shape.join(' × ')).sort(), ['300 × 64', '300 × 64', '64 × 300']);
  const feeds = uploads.map((each) => [each.name, ortTensor(each.isTurned ? transposed(weight) : each)]);
  const session = await createSession(graph, { intraOpNumThreads: 1 });
  const outputs = await session.run({ ids: ortTensor(ids), ...Object.fromEntries(feeds) });
  const { y } = await (await device.compile(computation)).run({ ids });
  assertClose(t, outputs[graph.outputs.y.value].data, y.data, 1e-4);
});
