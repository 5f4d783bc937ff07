/** Chooses the device for a piece of work. */

import { existsSync, readdirSync } from 'node:fs';
import { sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { fileSize } from '../core/words.js';
import type { Device } from '../engine/computation.js';
import { openDevice } from '../engine/device.js';
import type { Accelerator, DeviceChoice } from '../engine/device-names.js';
import type { Checkpoint } from '../model/checkpoint.js';
import { weightBytes } from '../model/memory.js';
import { operationsPerToken } from '../model/spec.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import { probe } from './probe.js';
import { type DeviceReport, describeDevice, type Speeds } from './report.js';

export interface DeviceOptions {
  device: DeviceChoice;
  threads: number;
  onProgress: ProgressListener;
}

export interface Work {
  threadSeconds: number;
  /** A GPU must hold this much, however small the batches. */
  bytes?: number;
  gpuSeconds(speeds: Speeds, name: DeviceReport['name']): number;
}

/** `tensorflow` is loaded only when it is asked for. */
const AUTOMATIC: Accelerator[] = ['webgpu', 'cuda'];
/** Shorter work is over before the self-checks would be. */
const WORTH_CHECKING_SECONDS = 10;
/** Estimates are rough, so a GPU must promise this much of a gain. */
const LEAST_GAIN = 1.5;
/** ONNX Runtime reaches this on one core of a recent processor. */
const OPERATIONS_PER_THREAD_SECOND = 75e9;
/** Data moves at this rate between ordinary memory and a CUDA device, copies included. */
const BYTES_PER_SECOND = 2e9;
/** A model that stays loaded is expected to read this many tokens. */
const EXPECTED_TOKENS = 1e7;

/** `bytes` is the size of the weights, and `travellingBytes` that of the variables, which CUDA alone must be sent at every run. */
export function networkWork(operations: number, bytes = 0, travellingBytes = 0): Work {
  return {
    bytes,
    threadSeconds: operations / OPERATIONS_PER_THREAD_SECOND,
    gpuSeconds: ({ network }, name) =>
      operations / network + (name === 'cuda' ? travellingBytes / BYTES_PER_SECOND : 0),
  };
}

/** Threads share cores and memory, so each further one adds less. */
function cpuSeconds({ threadSeconds }: Work, threads: number): number {
  return threadSeconds / threads ** 0.75;
}

/** Whether the work would be faster on a GPU of any speed. */
export function couldGain(work: Work, threads: number): boolean {
  return LEAST_GAIN * work.gpuSeconds({ network: Infinity }, 'webgpu') < cpuSeconds(work, threads);
}

/** On Linux, a machine without a GPU's device file is spared the self-checks. */
function mayHaveGpu(): boolean {
  if (process.platform !== 'linux') return true;
  const hasRenderer = existsSync('/dev/dri') && readdirSync('/dev/dri').some((name) => name.startsWith('render'));
  return hasRenderer || ['/dev/nvidiactl', '/dev/dxg'].some((path) => existsSync(path));
}

/** Picks the fastest of the hardware that passed its self-check, if that beats the CPU. */
export function fastestFor(work: Work, threads: number, reports: readonly DeviceReport[]): DeviceReport | undefined {
  const secondsOn = ({ speeds, name }: DeviceReport): number => (speeds ? work.gpuSeconds(speeds, name) : Infinity);
  return reports
    .filter(({ name, hasRoom }) => AUTOMATIC.includes(name as Accelerator) && hasRoom !== false)
    .filter(
      (report) => report.usable && report.isHardware && LEAST_GAIN * secondsOn(report) < cpuSeconds(work, threads),
    )
    .sort((a, b) => secondsOn(a) - secondsOn(b))[0];
}

/** Refuses a device that was asked for and does not work. Commands call it before anything that takes long. */
export async function requireDevice({ device: name, threads }: DeviceOptions): Promise<DeviceReport | undefined> {
  if (name === 'auto' || name === 'cpu') return undefined;
  const report = await probe({ name, threads, withSpeeds: false });
  if (!report.usable) throw new UserError(`--device ${name} cannot be used: ${report.problem}`);
  return report;
}

async function automaticChoice({ threads, onProgress }: DeviceOptions, work: Work): Promise<DeviceReport | undefined> {
  if (cpuSeconds(work, threads) < WORTH_CHECKING_SECONDS || !mayHaveGpu()) return undefined;
  const reports: DeviceReport[] = [];
  for (const name of AUTOMATIC) reports.push(await probe({ name, threads, withSpeeds: true, bytes: work.bytes }));
  const chosen = fastestFor(work, threads, reports);
  if (!chosen && reports.some(({ hasRoom }) => hasRoom === false))
    note(
      onProgress,
      `The model needs ${fileSize(work.bytes ?? 0)}, for which the GPU has no room, so it runs on the CPU.`,
    );
  else if (!chosen) note(onProgress, 'No GPU here would be faster than the CPU. "bettiscope devices" says why.');
  return chosen;
}

/** Returns nothing if the work stays on the CPU. Without `work`, `auto` leaves it there. */
export async function chooseAccelerator(options: DeviceOptions, work?: Work): Promise<Device | undefined> {
  const report =
    options.device === 'auto' ? work && (await automaticChoice(options, work)) : await requireDevice(options);
  if (!report) return undefined;
  note(options.onProgress, `Running on ${describeDevice(report)}.`);
  return openDevice(report.name, options.threads, report.isHardware);
}

export async function chooseDevice(options: DeviceOptions, work: Work): Promise<Device> {
  return (await chooseAccelerator(options, work)) ?? openDevice('cpu', options.threads);
}

/** Estimates one pass of the model over these texts. */
export function readingWork({ spec }: Checkpoint, texts: readonly TokenizedText[]): Work {
  return networkWork(sum(texts.map(({ ids }) => ids.length)) * operationsPerToken(spec), weightBytes(spec));
}

/** Estimates the work of a model that stays loaded, before its texts are known. */
export function residentWork({ spec }: Checkpoint): Work {
  return networkWork(EXPECTED_TOKENS * operationsPerToken(spec), weightBytes(spec));
}
