// Times the JavaScript package, in Node or in Chromium, and Bergamot's WebAssembly build there.
// bench_features.py runs it with a task as JSON, and reads its figures as JSON.

import fs from "node:fs";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { inChromium } from "../../bindings/javascript/test/chromium.js";

/** Runs in Node and in the page alike, so it uses nothing of this module. */
async function measure({ side, entry, models, options, lines, single, document, firefox }) {
  const start = performance.now();
  const seconds = (since) => (performance.now() - since) / 1000;
  const bytesAt = async (address) => (await fetch(address)).arrayBuffer();
  let translator;
  if (side === "bergamot-wasm") {
    // The package's own class fetches a list of models from the internet, so this calls its worker directly.
    const worker = new Worker("/bergamot/worker/translator-worker.js");
    const call = (name, ...args) => new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error.message)) : resolve(data.result));
      worker.postMessage({ id: 1, name, args });
    });
    const pair = { from: "en", to: "pt" };
    const [[shortlist, model, vocab]] = await Promise.all([Promise.all(firefox.map(bytesAt)), call("initialize", {})]);
    await call("loadTranslationModel", pair, { model, shortlist, vocabs: [vocab] });
    const request = (list) => ({ models: [pair], texts: list.map((text) => ({ text, html: false })) });
    translator = { translate: async (list) => (await call("translate", request(list))).map((t) => t.target.text) };
  } else {
    translator = new (await import(entry)).Translator(models, options);
  }
  await translator.translate(["This warms it up."]);
  const figures = { start: seconds(start), latencies: [] };
  for (const line of single) {
    const sent = performance.now();
    await translator.translate([line]);
    figures.latencies.push(seconds(sent));
  }
  const content = Uint8Array.from(atob(document?.content ?? ""), (character) => character.charCodeAt(0));
  if (document) await translator.translateDocument(new TextEncoder().encode("<p>This warms it up.</p>"), "html");
  const began = performance.now();
  const output = document
    ? (await translator.translateDocument(content, document.kind)).content
    : new TextEncoder().encode((await translator.translate(lines)).map((line) => line + "\n").join(""));
  return { ...figures, seconds: seconds(began), output: Array.from(output) };
}

const task = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
let figures;
if (task.side === "node") {
  const entry = pathToFileURL(`${task.folders.nmtx}/bindings/javascript/src/node.js`);
  figures = await measure({ ...task, entry: String(entry) });
} else {
  const folders = { ...task.folders };
  const serve = (path) => {
    const name = `folder${Object.keys(folders).length}`;
    folders[name] = dirname(path);
    return `/${name}/${basename(path)}`;
  };
  const { glossary, memory } = task.options;
  const options = { glossary: glossary && serve(glossary), memory: memory?.map(serve) };
  const served = { ...task, entry: "nmtx", models: task.models.map(serve), firefox: task.firefox.map(serve), options };
  figures = await inChromium(folders, measure, served, { isolated: task.side === "isolated" });
}
console.log(JSON.stringify({ ...figures, output: Buffer.from(figures.output).toString("base64") }));
