import { mock } from 'node:test';
import test from 'ava';
import '../../dist/engine/privacy.js';
import { InferenceSession } from 'onnxruntime-node';
import { hostRunner } from '../../dist/engine/onnx/host.js';
import { tf } from '../../dist/engine/tfjs.js';

tf.enableProdMode();
const { run } = InferenceSession.prototype;

/** Doubles a variable twice, with `runtime` in place of ONNX Runtime's `run`. */
async function doubledTwice(t, runtime = run) {
  const runs = mock.method(InferenceSession.prototype, 'run', runtime);
  const warnings = mock.method(process, 'emitWarning', () => {});
  t.teardown(() => mock.reset());
  const x = { shape: [2], data: Float32Array.of(1, 2) };
  const apply = (_, held) => ({ x: tf.mul(held.x, 2) });
  const program = await hostRunner('cpu', 1).compile({ inputs: {}, constants: {}, variables: { x }, apply });
  t.teardown(program.dispose);
  await program.run({});
  await program.run({});
  return {
    values: [...x.data],
    isInPlace: runs.mock.calls.at(-1).arguments.length > 1,
    warnings: warnings.mock.calls.map(({ arguments: [, { code }] }) => code),
  };
}

test.serial('the pinned runtime updates variables in place', async (t) => {
  t.deepEqual(await doubledTwice(t), { values: [4, 8], isInPlace: true, warnings: [] });
});

test.serial('another wording of the error changes nothing', async (t) => {
  function reworded(...args) {
    return run.apply(this, args).catch(() => Promise.reject(new Error('Sequences cannot be returned')));
  }
  t.deepEqual(await doubledTwice(t, reworded), { values: [4, 8], isInPlace: true, warnings: [] });
});

test.serial('a runtime that refuses the sentinel before it writes gets a warning, and copies', async (t) => {
  function refusing(feeds, fetches) {
    return fetches ? Promise.reject(new Error('Non tensor type is temporarily not supported.')) : run.call(this, feeds);
  }
  const expected = { values: [4, 8], isInPlace: false, warnings: ['BETTISCOPE_NO_IN_PLACE'] };
  t.deepEqual(await doubledTwice(t, refusing), expected);
});

test.serial('any other error of a run in place is passed on', async (t) => {
  let runs = 0;
  function failing(...args) {
    return runs++ === 0 ? run.apply(this, args) : Promise.reject(new Error('bad_alloc'));
  }
  await t.throwsAsync(doubledTwice(t, failing), { message: 'bad_alloc' });
});

test.serial('a program that updates nothing starts no check', async (t) => {
  const sessions = mock.method(InferenceSession, 'create');
  t.teardown(() => mock.reset());
  const inputs = { x: { dtype: 'float32', shape: [1] } };
  const program = await hostRunner('cpu', 1).compile({ inputs, constants: {}, apply: ({ x }) => ({ y: tf.neg(x) }) });
  await program.dispose();
  t.is(sessions.mock.callCount(), 1);
});
