/**
 * ONNX Runtime reports usage to its makers unless told otherwise. It reads this variable when its first session opens.
 * Import this file first in anything that loads it.
 */
import { setNativeDefaults } from './native-environment.js';

await setNativeDefaults({ ORT_DISABLE_TELEMETRY: '1' });
