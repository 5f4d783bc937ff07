/** ONNX Runtime reports usage to its makers unless told otherwise. Import this before anything that loads it. */
process.env.ORT_DISABLE_TELEMETRY ??= '1';
