import type { Device } from './computation.js';

export const DEVICE_CHOICES = ['auto', 'cpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export async function openDevice(choice: DeviceChoice, threads: number): Promise<Device> {
  const { onnxDevice } = await import('./onnx-device.js');
  return onnxDevice(choice === 'auto' ? 'cpu' : choice, threads);
}
