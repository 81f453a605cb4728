// Uses an installed package as a page does. scripts/try-dist.sh runs it.
// Usage: node browser.test.js PACKAGE ONNXRUNTIME_WEB

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { inChromium } from "./chromium.js";

const [nmtx, runtime] = process.argv.slice(2);
const checkout = fileURLToPath(new URL("../../..", import.meta.url));

test("the program for texts has under 4 MB gzipped", () => {
  const size = gzipSync(readFileSync(`${nmtx}/bindings/javascript/wasm/text.wasm`)).length;
  assert.ok(size < 3_980_000, `it has ${size} bytes, and the scripts need 20,000 more`);
});

test("a page passes the checks that Node does", async () => {
  const failures = await inChromium({ nmtx, runtime, checkout }, async () => {
    const { Translator } = await import("nmtx");
    const { checks } = await import("/checkout/bindings/javascript/test/calls.js");
    const read = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
    const all = checks(Translator, new URL("/checkout/cli/testdata/formats/", location.href), read);
    const failures = [];
    for (const [name, check] of Object.entries(all)) await check().catch((error) => failures.push(`${name}: ${error}`));
    return failures;
  });
  assert.deepEqual(failures, []);
});
