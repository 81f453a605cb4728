// npm install --ignore-scripts
// nmtx tokenize --model model.onnx < text.en | node node.mjs model.onnx | nmtx detokenize --model model.onnx

import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { openTranslator } from "./translator.mjs";

process.env.ORT_DISABLE_TELEMETRY = "1"; // before the library loads
const translate = await openTranslator(await import("onnxruntime-node"), await readFile(process.argv[2]));
for await (const line of createInterface({ input: process.stdin })) {
  console.log("%s", await translate(line));
}
