/** Tries a device in another process first, since a missing or faulty driver may print, crash or hang. */

import { fork } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { packageFile } from '../core/package.js';
import type { DeviceName } from '../engine/device-names.js';
import type { DeviceReport } from './report.js';
import type { CheckRequest, CheckResult } from './self-check.js';

const LOG_CHARACTERS = 10_000;
const TIMEOUT_MS = 120_000;
/** Float32 in another order differs by about a millionth. Half precision would fail this. */
const AGREEMENT = 1e-4;

const REMEDIES: Record<DeviceName, string> = {
  cpu: 'Install Bettiscope again.',
  webgpu:
    "Install your GPU's driver, or use --device cpu. On Linux it also needs libvulkan1, libegl1 and the driver's Vulkan files, which headless NVIDIA drivers and containers leave out: see docs/devices.md.",
  cuda: 'Install CUDA 13 and cuDNN 9 and run "node node_modules/onnxruntime-node/script/install", or use --device webgpu.',
  tensorflow: 'Run "npm install @tensorflow/tfjs-node-gpu" where Bettiscope is installed, or use --device webgpu.',
};

const KNOWN_CAUSES: [RegExp, string][] = [
  [/Failed to get a WebGPU adapter/, 'it finds no adapter'],
  [/Failed to load shared library/, "ONNX Runtime's CUDA provider is not installed"],
  [/Cannot find module '@tensorflow\/tfjs-node-gpu'/, 'its optional package is not installed'],
  [/tfjs_binding\.node\) can not be found/, "its package's native part was not built"],
];

function checkInChildProcess(request: CheckRequest): Promise<CheckResult> {
  const script = packageFile('dist/devices/self-check.js');
  const child = fork(script, [JSON.stringify(request)], {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: [],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  let result: CheckResult | undefined;
  let log = '';
  child.stderr?.on('data', (text) => {
    log = (log + text).slice(-LOG_CHARACTERS);
  });
  child.once('message', (message) => {
    result = message as CheckResult;
  });
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (status, signal) => {
      result ??= { error: child.killed ? 'its self-check hangs' : `its self-check crashed (${signal ?? status})` };
      // ONNX Runtime names a missing library only in its log, and the name tells which version of CUDA it wants.
      const [, library] = /(lib(?!onnxruntime)[\w.]+): cannot open shared object/.exec(log) ?? [];
      resolve('error' in result && library ? { error: `it needs ${library}, which was not found` } : result);
    });
  });
}

export function reportOf(name: DeviceName, result: CheckResult): DeviceReport {
  if ('error' in result) {
    const [, cause = result.error.split('\n')[0].slice(-200).replace(/\.$/, '')] =
      KNOWN_CAUSES.find(([sign]) => sign.test(result.error)) ?? [];
    return { name, usable: false, isHardware: false, problem: `${cause}. ${REMEDIES[name]}` };
  }
  const { difference = Infinity } = result;
  if (difference <= AGREEMENT) return { name, usable: true, ...result };
  const problem = `its results differ from the CPU's by ${difference.toPrecision(2)}. Update its driver, or use --device cpu.`;
  return { name, usable: false, ...result, problem };
}

interface Surroundings {
  platform: string;
  arch: string;
  env: NodeJS.ProcessEnv;
}

/** A scheduler may leave the other jobs' cards in the list of files, and only forbid opening them. */
function reachableCards(): number {
  const canOpen = (name: string): boolean => {
    try {
      closeSync(openSync(`/dev/${name}`, 'r+'));
      return true;
    } catch {
      return false;
    }
  };
  return readdirSync('/dev').filter((name) => /^nvidia\d+$/.test(name) && canOpen(name)).length;
}

/** Gives the cause and the remedy, if there is an obstacle. */
export function obstacleTo(
  name: DeviceName,
  { platform, arch, env }: Surroundings = process,
  countCards = reachableCards,
): string | undefined {
  const isOnnx = name === 'webgpu' || name === 'cuda';
  if (isOnnx && platform === 'linux' && arch === 'arm64')
    return 'ONNX Runtime has no GPU provider for Linux on arm64. Use --device cpu.';
  if (name === 'cuda' && platform !== 'linux')
    return "ONNX Runtime's CUDA provider is for Linux alone. Use --device webgpu.";
  const visible = env.CUDA_VISIBLE_DEVICES;
  if (name !== 'webgpu' || visible === undefined) return undefined;
  // CUDA stops reading at the first entry that is no card.
  const listed = [...visible.split(','), ''];
  const granted = new Set(
    listed.slice(
      0,
      listed.findIndex((card) => !/^\s*(\d+|GPU-.+)\s*$/.test(card)),
    ),
  ).size;
  // Elsewhere than on Linux the cards cannot be counted, so only a list that starts with the first will do.
  if (platform === 'linux' ? countCards() <= granted : listed[0].trim() === '0') return undefined;
  return 'it cannot obey CUDA_VISIBLE_DEVICES, and might take a card that is not yours. Use --device cuda or cpu, or unset that if any card will do.';
}

const known = new Map<string, Promise<DeviceReport>>();

/** Each request is checked only once in a process. */
export function probe(request: CheckRequest): Promise<DeviceReport> {
  const problem = obstacleTo(request.name);
  if (problem) return Promise.resolve({ name: request.name, usable: false, isHardware: false, problem });
  const key = JSON.stringify(request);
  const report = known.get(key) ?? checkInChildProcess(request).then((result) => reportOf(request.name, result));
  known.set(key, report);
  return report;
}
