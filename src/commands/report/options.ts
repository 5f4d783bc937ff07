import * as z from 'zod';
import { reportSettingsSchema } from '../../analysis/settings.js';
import { leftOpen, name } from '../../core/options.js';
import { force, running } from '../options.js';

export const reportSchema = z.strictObject({ run: name, ...leftOpen(reportSettingsSchema.shape), force, ...running });
export type ReportOptions = z.input<typeof reportSchema>;
