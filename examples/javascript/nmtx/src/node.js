// The package in Node.

import { readFile } from "node:fs/promises";
import { translatorFor } from "./translator.js";

// From version 1.29, ONNX Runtime uploads telemetry unless this is set before it loads.
process.env.ORT_DISABLE_TELEMETRY = "1";

export const Translator = translatorFor({
  read: readFile,
  loadRuntime: () => import("onnxruntime-node"),
});
