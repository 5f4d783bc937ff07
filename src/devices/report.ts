import type { DeviceName } from '../engine/device-names.js';

export interface Speeds {
  /** Counts floating-point operations a second, through a block of BERT-base's shape. */
  network: number;
}

export interface DeviceReport {
  name: DeviceName;
  usable: boolean;
  /** Says why the device is not usable, and the remedy. */
  problem?: string;
  /** Names the hardware or software that does the work, as far as that can be told. */
  adapter?: string;
  /** This is false for the CPU, and for a device that runs on it. */
  isHardware: boolean;
  /** The largest difference from the CPU in the outputs of a small model. */
  difference?: number;
  speeds?: Speeds;
  /** This is false if it was asked to hold a model's weights, and could not. */
  hasRoom?: boolean;
}

export function describeDevice({ name, adapter }: Pick<DeviceReport, 'name' | 'adapter'>): string {
  return adapter ? `${name} (${adapter})` : name;
}
