/** The names stand apart from the devices themselves, so that the library's public types do not load TensorFlow.js's. */
export const ACCELERATORS = ['webgpu', 'cuda', 'tensorflow'] as const;
export const DEVICE_NAMES = ['cpu', ...ACCELERATORS] as const;
export const DEVICE_CHOICES = ['auto', ...DEVICE_NAMES] as const;
export type Accelerator = (typeof ACCELERATORS)[number];
export type DeviceName = (typeof DEVICE_NAMES)[number];
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];
