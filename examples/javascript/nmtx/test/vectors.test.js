// Checks each stage against the vectors that Go and Python share. cli/packages_vectors_test.go describes them.
// Go's tests name a file with many more in NMTX_VECTORS.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Draft } from "../src/draft.js";
import { GAP } from "../src/letters.js";
import { mend } from "../src/mend.js";
import { readInfo } from "../src/modelfile.js";
import { losesNumber } from "../src/numbers.js";
import { SentencePiece } from "../src/sentencepiece.js";
import { Source } from "../src/source.js";

const read = (path) => readFileSync(new URL(`../../../../${path}`, import.meta.url));
const { NMTX_VECTORS } = process.env;
const vectors = JSON.parse(NMTX_VECTORS ? readFileSync(NMTX_VECTORS) : read("examples/testdata/vectors.json"));
const pieces = {};
for (const name of ["rules.model", "bytes.model"]) {
  pieces[name] = new SentencePiece(read(`internal/token/sentencepiece/testdata/${name}`));
}
const info = {
  ...readInfo(read("cli/testdata/formats/2/model.onnx"), "model.onnx"),
  sourcePieces: pieces["bytes.model"],
  targetPieces: pieces["bytes.model"],
};

function check(stage, compute) {
  test(stage, () => {
    assert.ok(vectors[stage].length > 0);
    for (const vector of vectors[stage]) assert.deepEqual({ ...vector, want: compute(vector) }, vector);
  });
}

check("pieces", ({ file, text }) => pieces[file].encode(text).map((piece) => piece.text));

check("decoding", (vector) => pieces[vector.file].decode(vector.pieces).join(""));

check("sentences", ({ text, lang, words, tokens }) => {
  const source = new Source(text, { ...info, sourceLang: lang, maxWords: words, maxTokens: tokens || 4 * words });
  return source.sentences().map((sentence) => sentence.text);
});

check("numbers", ({ source, translation, lang }) => losesNumber(source, translation, lang));

check("mending", (vector) => {
  const ids = { has: (piece) => !/^<0x[89A-F]/.test(piece) };
  const starts = Array.from(vector.source.matchAll(/[^ ]+/g), (word) => word.index);
  const links = vector.draft.split(" ").flatMap((word, i) => Array(word.length + 1).fill(starts[i]));
  const draft = new Draft({ text: vector.source }, vector.draft.replaceAll("_", GAP), links);
  mend(draft, { ...info, sourceIds: ids, targetIds: ids });
  return draft.text.replaceAll(GAP, "_");
});
