// Translates with model.onnx and the stock ONNX Runtime, in Node or a browser. docs/model-file.md describes the file.

const [PAD, UNKNOWN, END, CONTROLS] = [0, 1, 3, 4];

/**
 * Lists the length-delimited fields of a protocol buffer, since the JavaScript runtime does not give the metadata.
 * @param {Uint8Array} bytes
 * @returns {Generator<[number, Uint8Array]>}
 */
function* fields(bytes) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = bytes[at] >= 128;
      value += (bytes[at++] & 127) * scale;
    }
    return value;
  };
  while (at < bytes.length) {
    const tag = varint(), size = varint();
    if ((tag & 7) === 2) yield [tag >> 3, bytes.subarray(at, (at += size))];
  }
}

/** @param {string} text */
const wordsOf = (text) => text.split(" ").filter(Boolean);

/**
 * Returns a function that translates a line as nmtx tokenize --model writes it.
 * @param {typeof import("onnxruntime-common")} ort
 * @param {Uint8Array} model
 * @returns {Promise<(line: string) => Promise<string>>}
 */
export async function openTranslator(ort, model, beam = 5) {
  const metadata = new Map(), decoder = new TextDecoder();
  for (const [number, entry] of fields(model)) {
    if (number !== 14) continue; // metadata_props, each a key and a value
    const [key, value = ""] = Array.from(fields(entry), ([, text]) => decoder.decode(text));
    metadata.set(key, value);
  }
  const version = metadata.get("nmtx.version");
  if (!["1", "2", "3"].includes(version) || metadata.has("nmtx.factors") || metadata.has("nmtx.src_sentencepiece")) {
    throw new Error("this example takes nmtx models of words or BPE, without factors; " +
      "for imported models and the presets, see the package in docs/programs.md");
  }
  const lines = (key) => (metadata.get(key) ?? "").split("\n");
  const unescaped = (token) => (version === "1" ? token : token.replace(/\\(.)/g, (_, c) => ({ n: "\n", 0: "\0" })[c] ?? c));
  const numbered = (tokens) => tokens.map((token, i) => [token, i]);
  const ids = new Map(numbered(lines("nmtx.src_vocab").map(unescaped)).slice(CONTROLS));
  const ranks = new Map(numbered(lines("nmtx.merges")).reverse());
  const vocabulary = lines("nmtx.tgt_vocab").map(unescaped), subwords = metadata.has("nmtx.merges");
  const session = await ort.InferenceSession.create(model);

  // Joins a word's characters, always by the earliest merge that fits.
  function tokens(word) {
    if (!subwords) return [word];
    const pieces = [...word];
    pieces[pieces.length - 1] += " ";
    for (;;) {
      const fits = pieces.slice(1).map((piece, i) => ranks.get(`${pieces[i]} ${piece}`) ?? Infinity);
      const best = Math.min(...fits), i = fits.indexOf(best);
      if (best === Infinity) return pieces;
      pieces.splice(i, 2, pieces[i] + pieces[i + 1]);
    }
  }

  async function translate(words) {
    const source = words.flatMap(tokens).map((token) => ids.get(token) ?? UNKNOWN);
    while (source.length % 8) source.push(PAD); // as nmtx infer pads
    const tensor = (numbers, shape) => new ort.Tensor("int64", BigInt64Array.from(numbers, BigInt), shape);
    const values = { source: tensor(source, [1, source.length]), beam: tensor([beam], [1]), ban_unk: tensor([0], [1]), prefix: tensor([PAD], [1, 1]) };
    const { target } = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, values[name]])));
    const best = Array.from(target.data.slice(0, target.dims[2]), Number).filter((id) => id !== PAD && id !== END);
    return wordsOf(best.map((id) => (id === UNKNOWN ? " <unk> " : vocabulary[id])).join(subwords ? "" : " "));
  }

  let warns = metadata.get("nmtx.tokenizer") === "moses";
  return async (line) => {
    if (warns && /[a-z]{3}([,!?] |[.!?]$)/.test(line.trimEnd())) {
      warns = false;
      console.warn("warning: raw text translates badly here; pipe it through nmtx tokenize --model, " +
        "or see the package in docs/programs.md");
    }
    const translation = [];
    for (const words of line.split("\t").map(wordsOf)) {
      if (words.length) translation.push(...(await translate(words)));
    }
    return translation.join(" ");
  };
}
