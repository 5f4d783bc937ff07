import test from 'ava';
import { failureMessage } from '../../dist/cli/failure.js';
import { adapterAmong } from '../../dist/devices/adapter.js';
import { fastestFor, networkWork } from '../../dist/devices/choose.js';
import { obstacleTo } from '../../dist/devices/probe.js';
import { hasRoomFor } from '../../dist/devices/room.js';
import { openDevice } from '../../dist/engine/device.js';
import { platformFault } from '../../dist/engine/platform.js';

test('on Windows, a maker’s driver beside WARP is hardware, and WARP alone is not', (t) => {
  const among = (...names) =>
    adapterAmong(
      names.map((name) => `C:\\Windows\\System32\\${name}`),
      'win32',
    );
  t.deepEqual(among('d3d10warp.dll', 'nvwgf2umx.dll'), { adapter: 'NVIDIA', isHardware: true });
  t.deepEqual(among('d3d10warp.dll', 'dxgi.dll'), { adapter: 'WARP, a software adapter', isHardware: false });
});

test('WebGPU is ruled out where it might take a card that CUDA_VISIBLE_DEVICES withholds', (t) => {
  const isOut = (visible, cards, name = 'webgpu') =>
    obstacleTo(name, { platform: 'linux', arch: 'x64', env: { CUDA_VISIBLE_DEVICES: visible } }, () => cards) !==
    undefined;
  t.deepEqual(
    [isOut('2', 4), isOut('', 1), isOut('-1', 1), isOut('0,-1,1,0', 2), isOut('MIG-1f', 1)],
    new Array(5).fill(true),
  );
  t.deepEqual(
    [isOut(undefined, 4), isOut('0', 1), isOut('1,GPU-3a', 2), isOut('2', 4, 'cuda')],
    new Array(4).fill(false),
  );
  t.truthy(obstacleTo('webgpu', { platform: 'win32', arch: 'x64', env: { CUDA_VISIBLE_DEVICES: '1' } }));
  t.regex(obstacleTo('webgpu', { platform: 'linux', arch: 'arm64', env: {} }), /no GPU provider for Linux on arm64/);
});

test('auto passes over a GPU that has no room for the weights', async (t) => {
  const cpu = await openDevice('cpu', 1);
  const full = {
    ...cpu,
    compile: async () => ({
      run: () => Promise.reject(new Error('[Invalid Buffer] is invalid')),
      dispose: async () => {},
    }),
  };
  t.deepEqual([await hasRoomFor(cpu, 1e8), await hasRoomFor(full, 1e8)], [true, false]);
  const report = { name: 'webgpu', usable: true, isHardware: true, speeds: { network: 1e13 } };
  t.deepEqual(
    [true, false].map((hasRoom) => fastestFor(networkWork(1e15), 2, [{ ...report, hasRoom }])?.name),
    ['webgpu', undefined],
  );
});

test('a platform that ONNX Runtime lacks is named', (t) => {
  const faultOf = (platform, arch, release, glibc) => platformFault({ platform, arch, release, glibc });
  t.regex(faultOf('darwin', 'x64', '24.1.0'), /Intel Mac/);
  t.regex(faultOf('darwin', 'arm64', '22.6.0'), /macOS before 14/);
  t.regex(faultOf('linux', 'x64', '3.10', '2.17'), /glibc 2\.17/);
  t.regex(faultOf('linux', 'x64', '6.1'), /without glibc/);
  t.regex(faultOf('linux', 'ppc64', '6.1', '2.36'), /ppc64/);
  for (const fine of [
    ['darwin', 'arm64', '23.0.0'],
    ['linux', 'arm64', '6.1', '2.28'],
    ['win32', 'x64', '10.0'],
  ])
    t.is(faultOf(...fine), undefined);
});

test('a file that Excel holds open is named', (t) => {
  const fault = (code, syscall, paths) => Object.assign(new Error('raw'), { code, syscall, ...paths });
  const held = /^summary\.csv is open in another program, such as Excel/;
  t.regex(failureMessage(fault('EBUSY', 'unlink', { path: 'summary.csv' }), 'win32'), held);
  const replacing = fault('EPERM', 'rename', { path: 'draft', dest: 'summary.csv' });
  t.regex(failureMessage(replacing, 'win32'), held);
  t.is(failureMessage(replacing, 'linux'), 'raw');
});
