import { readdirSync } from 'node:fs';
import test from 'ava';
import { fastestFor, networkWork } from '../../dist/devices/choose.js';
import { reportOf } from '../../dist/devices/probe.js';
import { bettiscope, SAMPLE, scratch, scratchFile, TINY_BERT } from '../support/files.js';

const passed = (name, network, more) =>
  reportOf(name, { isHardware: true, difference: 1e-6, speeds: { network }, ...more });
const choice = (reports, work = networkWork(1e15)) => fastestFor(work, 8, reports)?.name ?? 'cpu';

test('auto takes the fastest hardware that passed its check', (t) => {
  t.is(choice([passed('webgpu', 5e12), passed('cuda', 2e13)]), 'cuda');
  t.is(choice([passed('webgpu', 5e12), passed('cuda', 2e13, { difference: 1e-2 })]), 'webgpu');
  t.is(choice([passed('webgpu', 5e12), reportOf('cuda', { error: 'Failed to load shared library' })]), 'webgpu');
});

test('auto never takes a software adapter, a slower GPU or tensorflow', (t) => {
  t.is(choice([passed('webgpu', 1e15, { isHardware: false })]), 'cpu');
  t.is(choice([passed('webgpu', 4e11)]), 'cpu');
  t.is(choice([passed('tensorflow', 1e15)]), 'cpu');
});

test('for training, auto counts the weights that CUDA must move at every step', (t) => {
  t.is(choice([passed('webgpu', 5e12), passed('cuda', 2e13)], networkWork(1e15, 0, 3e12)), 'webgpu');
});

const NO_DRIVERS = { VK_ICD_FILENAMES: 'none.json', VK_DRIVER_FILES: 'none.json', CUDA_VISIBLE_DEVICES: '' };
// Elsewhere, WebGPU does not go through Vulkan, and no variable hides the adapter.
const HIDDEN = process.platform === 'linux' ? ['webgpu', 'cuda'] : ['cuda'];

test('a missing device gives status 2 and one line with the remedy, before any work', async (t) => {
  const cwd = scratch(t);
  const commands = [
    ['sweep', SAMPLE, '--model', TINY_BERT],
    ['homology', scratchFile(t, 'cloud.csv', '1,2\n3,5\n')],
  ];
  for (const [index, device] of HIDDEN.entries()) {
    const { status, stdout, stderr } = await bettiscope([...commands[index], '--device', device], {
      cwd,
      env: NO_DRIVERS,
    });
    t.deepEqual([status, stdout, readdirSync(cwd)], [2, '', []]);
    t.regex(stderr, new RegExp(`^bettiscope: --device ${device} cannot be used: [^\\n]+\\. Install [^\\n]+\\n$`));
  }
});

test('devices says why one is not usable, and measures one that is', async (t) => {
  const [missing, cpu] = await Promise.all([
    bettiscope(['devices', '--device', 'cuda'], { env: NO_DRIVERS }),
    bettiscope(['devices', '--device', 'cpu', '--threads', 1, '--json']),
  ]);
  t.regex(missing.stdout, /cuda +no [\s\S]*cuda: .*onnxruntime-node\/script\/install[\s\S]*auto takes cpu/);
  const [{ usable, difference, speeds }] = JSON.parse(cpu.stdout).devices;
  t.true(usable && difference === 0 && speeds.network > 0);
});
