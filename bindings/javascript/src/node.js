// The package in Node, where each translator has an nmtx process.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { translatorFor } from "./translator.js";

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("base64");

export const Translator = translatorFor({
  start(receive, end) {
    const program = process.env.NMTX_PROGRAM || fileURLToPath(new URL("../native/bin/nmtx", import.meta.url));
    const child = spawn(program, ["bridge"], { stdio: ["pipe", "pipe", "inherit"] });
    child.on("error", (error) => {
      end(new Error(`the nmtx program cannot start (${error.message}); install the package on this machine`));
    });
    const closed = new Promise((resolve) => child.on("close", (code, signal) => resolve(signal ?? code)));
    closed.then((status) => end(new Error(`the nmtx program ended with status ${status}; a new call restarts it`)));
    child.stdin.on("error", () => {}); // "close" reports why the program has gone
    // A line that the program did not finish is no message.
    createInterface(child.stdout).on("line", (line) => child.stdout.readableEnded || receive(line));
    const handles = /** @type {import("node:net").Socket[]} */ ([child, child.stdin, child.stdout]);
    /** @param {boolean} isBusy */
    const hold = (isBusy) => handles.forEach((handle) => (isBusy ? handle.ref() : handle.unref()));
    return {
      send: (message) => child.stdin.write(message + "\n"),
      hold,
      async stop() {
        hold(true);
        child.stdin.end();
        await closed;
      },
    };
  },
  folder: () => process.cwd(),
  pathOf: (url) => fileURLToPath(url),
  holdModel: (bytes) => ({ content: toBase64(bytes) }),
  toBase64,
  fromBase64: (text) => Buffer.from(text, "base64"),
});
