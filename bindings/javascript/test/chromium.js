// Runs code in a page of Chromium, whose import map has the package and its runtime.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";

const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };
const IMPORTS = {
  "nmtx": "/nmtx/bindings/javascript/src/browser.js",
  "onnxruntime-web/wasm": "/runtime/dist/ort.wasm.min.mjs",
};

/**
 * Returns the result of an async function, whose source is run in the page with the given argument.
 * folders maps the first part of each address to a folder, and needs nmtx and runtime.
 * An isolated page lets the runtime use threads.
 */
export async function inChromium(folders, run, argument, { isolated = false } = {}) {
  const page = `<!doctype html><meta charset="utf-8">
    <script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
    <script type="module">
      const argument = await (await fetch("/argument")).json();
      const outcome = await (${run})(argument).then((result) => ({ result }), (error) => ({ error: String(error) }));
      fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
    </script>`;
  const server = createServer(async (request, response) => {
    const [, first, ...rest] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    const file = [folders[first], ...rest].join("/");
    if (isolated) response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    if (isolated) response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (first === "") return response.setHeader("Content-Type", "text/html").end(page);
    if (first === "argument") return response.end(JSON.stringify(argument ?? null));
    if (first === "outcome") return server.emit("outcome", JSON.parse(await text(request)), response.end());
    if (!folders[first] || !fs.existsSync(file)) return response.writeHead(404).end();
    response.setHeader("Content-Type", TYPES[file.split(".").at(-1)] ?? "application/octet-stream");
    fs.createReadStream(file).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const profile = fs.mkdtempSync(`${tmpdir()}/nmtx-chromium-`);
  const browser = spawn("chromium", [
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", `--user-data-dir=${profile}`,
    `http://127.0.0.1:${server.address().port}/`,
  ], { stdio: "ignore", timeout: Number(process.env.NMTX_BROWSER_SECONDS ?? 300) * 1000 });
  const exited = once(browser, "exit").then(() => [{ error: "Chromium ended before the page did" }]);
  try {
    const [{ result, error }] = await Promise.race([once(server, "outcome"), exited]);
    if (error) throw new Error(error);
    return result;
  } finally {
    server.close().closeAllConnections();
    browser.kill("SIGINT");
    await exited;
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
