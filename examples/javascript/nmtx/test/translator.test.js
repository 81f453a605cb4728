// Uses the package as a program does, with the tiny models of cli/testdata/formats.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { Translator } from "nmtx";
import { readInfo } from "../src/modelfile.js";

const fixture = (name) => new URL(`../../../../cli/testdata/formats/${name}.onnx`, import.meta.url);
const edited = (bytes, from, to) => Buffer.from(bytes.toString("latin1").replace(from, to), "latin1");
// The fixture has no checksum, so it may be edited. MODEL has the two entries of one, which gzip computes too.
const UNCHECKED = readFileSync(fixture("2/model"));
const ENTRIES = "\x72\x16\n\x0dnmtx.checksum\x12\x05crc32\x72\x1c\n\x10nmtx.whole_crc32\x12\x08";
const COVERED = edited(UNCHECKED, /$/, ENTRIES);
const MODEL = edited(COVERED, /$/, gzipSync(COVERED).subarray(-8, -4).reverse().toString("hex"));
const [WATER, EAU] = ["I drink water.", "Je bois de l'eau."];
const translator = new Translator(fixture("2/model"));

// Returns a function that draws a whole number below its argument, by Lehmer's generator.
function seeded(state) {
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

test("each text gets its translation", async () => {
  const texts = [WATER, "", ` Where is the cat? ${WATER}\t`, "12 + 3", "  "];
  assert.deepEqual(await translator.translate(texts), [EAU, "", ` Où est le chat ? ${EAU}\t`, "12 + 3", ""]);
  assert.deepEqual(await translator.translate([]), []);
  assert.deepEqual(await new Translator(fixture("2/int8"), { beam: 1 }).translate([WATER]), [EAU]);
});

test("line ends and a byte-order mark change nothing", async () => {
  const texts = ["\n", "\r\n", "\r"].map((end) => WATER + end + end + WATER + end).flatMap((t) => [t, "\ufeff" + t]);
  assert.deepEqual(await translator.translate(texts), Array(6).fill(`${EAU}\n\n${EAU}\n`));
});

test("many lines keep their order", async () => {
  const texts = Array.from({ length: 2100 }, (_, i) => (i % 500 === 0 ? WATER : String(i)));
  assert.deepEqual(await translator.translate(texts), texts.map((text) => text.replace(WATER, EAU)));
});

test("close waits for the calls that have begun, and refuses later ones", async () => {
  const own = new Translator(MODEL);
  const results = await Promise.all([own.translate([WATER]), own.translate([WATER]), own.close()]);
  assert.deepEqual(results, [[EAU], [EAU], undefined]);
  await assert.rejects(own.translate([WATER]), /closed/);
});

test("bad input is refused", async () => {
  await assert.rejects(translator.translate(WATER), /a list of strings/);
  await assert.rejects(translator.translate([WATER, 7]), /texts\[1\] is of type number/);
  await assert.rejects(translator.translate(["a\0b"]), /NUL/);
  await assert.rejects(translator.translate(["a\ud800"]), /surrogate/);
  await assert.rejects(translator.translate(["é".repeat(32 << 10) + "a"]), /over 64 KiB/);
  for (const beam of [0, 1001, 2.5, "5"]) assert.throws(() => new Translator(MODEL, { beam }), /from 1 to 1000/);
  assert.throws(() => new Translator(), /must be a path/);
});

test("telemetry is off before the runtime loads", () => {
  const program = `import "nmtx";
    import { createRequire } from "node:module";
    const loaded = Object.keys(createRequire(process.cwd()).cache).some((file) => file.includes("onnxruntime"));
    console.log(process.env.ORT_DISABLE_TELEMETRY, String(loaded));`;
  const options = { cwd: new URL("..", import.meta.url), env: { ...process.env, ORT_DISABLE_TELEMETRY: "0" } };
  assert.equal(String(execFileSync(process.execPath, ["--input-type=module", "-e", program], options)), "1 false\n");
});

test("a model that needs more is refused with the way to use it", async () => {
  await assert.rejects(new Translator(fixture("1/model")).translate([]), /model.onnx: .*moses tokenizer.*nmtx infer/);
  await assert.rejects(new Translator(fixture("1/tense")).translate([]), /tense model.*use nmtx infer/);
  await assert.rejects(new Translator(fixture("1/factor")).translate([]), /factors.*use nmtx infer --factor/);
});

test("a damaged or foreign file is refused", async () => {
  for (const [model, message] of [
    ["no-such-model.onnx", /no such file/],
    [new Uint8Array(), /no nmtx.version/],
    [Buffer.from("<!doctype html>"), /not an ONNX file/],
    [MODEL.subarray(0, 5000), /cut short/],
    [MODEL.map((byte, i) => (i === 5000 ? byte ^ 1 : byte)), /checksum/],
    [edited(UNCHECKED, "nmtx.version\x12\x012", "nmtx.version\x12\x014"), /version is 4.*upgrade/],
    [edited(UNCHECKED, "nmtx.tgt_vocab", "edit.tgt_vocab"), /damaged.*nmtx.tgt_vocab/],
  ]) {
    await assert.rejects(new Translator(model).translate([WATER]), message);
  }
  assert.deepEqual(await new Translator(MODEL).translate([WATER]), [EAU]);
});

test("any changed byte is refused", () => {
  const draw = seeded(1);
  for (let i = 0; i < 200; i++) {
    const damaged = Uint8Array.from(MODEL);
    damaged[damaged.length - 1 - draw(5000)] ^= 1 + draw(255);
    assert.throws(() => readInfo(damaged, "model.onnx"), /^Error: model.onnx: /);
  }
});

test("damaged pieces are refused or cut text", () => {
  const draw = seeded(1);
  const start = UNCHECKED.indexOf("nmtx.src_sentencepiece") + "nmtx.src_sentencepiece".length + 3;
  const length = UNCHECKED.indexOf("nmtx.src_vocab") - start - 8;
  const outcomes = new Set();
  for (let i = 0; i < 300; i++) {
    const damaged = Uint8Array.from(UNCHECKED);
    for (let n = 0; n < 3; n++) damaged[start + draw(length)] = btoa(String.fromCharCode(draw(256))).charCodeAt(0);
    let pieces;
    try {
      pieces = readInfo(damaged, "model.onnx").sourcePieces;
    } catch (error) {
      assert.match(error.message, /export it again/);
      outcomes.add("refused");
      continue;
    }
    assert.ok(pieces.decode(pieces.encode("the\u00a0cat 😊").map((piece) => piece.text)).length > 0);
    outcomes.add("cut");
  }
  assert.deepEqual(outcomes, new Set(["refused", "cut"]));
});
