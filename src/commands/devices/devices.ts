/** Lists every device, with what its self-check found. */

import { parseOptions } from '../../core/options.js';
import { fastestFor, networkWork } from '../../devices/choose.js';
import { probe } from '../../devices/probe.js';
import type { DeviceReport } from '../../devices/report.js';
import { DEVICE_NAMES, type DeviceName } from '../../engine/device-names.js';
import { type DevicesOptions, devicesSchema } from './options.js';

export interface DevicesResult {
  devices: DeviceReport[];
  /** What `auto` takes for long work with a model, among those listed. */
  automatic: DeviceName;
}

/** Checks every device, or only the one that `device` names. */
export async function devices(given: DevicesOptions = {}): Promise<DevicesResult> {
  const { threads, device, onProgress } = parseOptions(devicesSchema, given);
  const names = device === 'auto' ? DEVICE_NAMES : [device];
  const reports: DeviceReport[] = [];
  for (const name of names) {
    onProgress({ kind: 'progress', task: 'check', unit: 'devices', done: reports.length, total: names.length });
    reports.push(await probe({ name, threads, withSpeeds: true }));
  }
  onProgress({ kind: 'progress', task: 'check', unit: 'devices', done: names.length, total: names.length });
  return { devices: reports, automatic: fastestFor(networkWork(1), threads, reports)?.name ?? 'cpu' };
}
