// The package in a browser.

import { translatorFor } from "./translator.js";

export const Translator = translatorFor({
  async read(address) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address}: the server answers ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  },
  loadRuntime: () => import("onnxruntime-web/wasm"),
});
