import * as z from 'zod';
import { device, running } from '../options.js';

export const devicesSchema = z.strictObject({ device: device.describe('Check only this device'), ...running });
export type DevicesOptions = z.input<typeof devicesSchema>;
