// The package in a browser, where each translator has a worker.

import { translatorFor } from "./translator.js";

/** A worker does not see the page's import map. Where there is none, a bundler has given the worker the runtime. */
function runtimeAddress() {
  try {
    return import.meta.resolve("onnxruntime-web/wasm");
  } catch {
    return undefined;
  }
}

const unused = new FinalizationRegistry((/** @type {string} */ address) => URL.revokeObjectURL(address));

export const Translator = translatorFor({
  start(receive, end, { readsDocuments, setup }) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const base = globalThis.document?.baseURI ?? location.href;
    worker.postMessage({ base, runtime: runtimeAddress(), model: setup.model?.map(String) ?? [], readsDocuments });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => {
      worker.terminate();
      end(new Error(`nmtx's worker failed: ${event.message ?? "serve the package's folders src and wasm"}`));
    };
    return { send: (message) => worker.postMessage(message), hold() {}, stop: () => worker.terminate() };
  },
  hasTextProgram: true,
  folder: () => undefined,
  pathOf: String,
  holdModel(bytes) {
    const model = [URL.createObjectURL(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)]))];
    unused.register(model, model[0]);
    return { model };
  },
  toBase64(bytes) {
    let binary = "";
    for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
    return btoa(binary);
  },
  fromBase64: (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)),
});
