// Reads and checks the metadata of model.onnx, which docs/model-file.md describes.

import { fields } from "./protobuf.js";
import { SentencePiece } from "./sentencepiece.js";

export const [PAD, UNKNOWN, END] = [0, 1, 3];
export const CONTROLS = 4; // the number of ids that stand for no text
const LATEST_VERSION = 3;
const DEFAULT_BEAM = 5;

const METADATA_FIELD = 14;
const CHECKSUM_DIGITS = 8;
const CRC_POLYNOMIAL = 0xedb88320;
const PIECES_PER_WORD = 4;
/** @type {Record<string, string>} */
const ESCAPES = { "\\": "\\", "n": "\n", "0": "\0" };

const decoder = new TextDecoder();

/** @typedef {ReturnType<typeof parse>} Info */

/**
 * Throws for a file that is damaged or foreign, or whose model needs what this package lacks.
 * @param {Uint8Array} model
 * @param {string} name What an error calls the file.
 * @returns {Info}
 */
export function readInfo(model, name) {
  let metadata;
  try {
    metadata = readMetadata(model);
  } catch (cause) {
    const message = `${name}: not an ONNX file, or one that is damaged or cut short; nmtx export writes one`;
    throw new Error(message, { cause });
  }
  const refusal = checksumFault(model, metadata) ?? unsupported(metadata);
  if (refusal) throw new Error(`${name}: ${refusal}`);
  try {
    return parse(metadata);
  } catch (cause) {
    throw new Error(`${name}: its metadata is missing or damaged (${cause}); export it again`, { cause });
  }
}

/** @param {Uint8Array} model */
function readMetadata(model) {
  /** @type {Map<string, string>} */
  const metadata = new Map();
  for (const field of fields(model)) {
    if (field.number !== METADATA_FIELD) continue;
    const entry = new Map(Array.from(fields(field.bytes), (part) => [part.number, decoder.decode(part.bytes)]));
    metadata.set(entry.get(1) ?? "", entry.get(2) ?? "");
  }
  return metadata;
}

/**
 * @param {Uint8Array} model
 * @param {Map<string, string>} metadata
 */
function checksumFault(model, metadata) {
  if (!metadata.has("nmtx.checksum") && !metadata.has("nmtx.whole_crc32")) return undefined;
  const checksum = crc32(model.subarray(0, -CHECKSUM_DIGITS)).toString(16).padStart(CHECKSUM_DIGITS, "0");
  if (decoder.decode(model.subarray(-CHECKSUM_DIGITS)) === checksum) return undefined;
  return "it is damaged or was edited, since its checksum does not match; copy or export it again";
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  const table = Int32Array.from({ length: 256 }, (_, sum) => {
    for (let bit = 0; bit < 8; bit++) sum = sum & 1 ? (sum >>> 1) ^ CRC_POLYNOMIAL : sum >>> 1;
    return sum;
  });
  let sum = ~0;
  for (let i = 0; i < bytes.length; i++) sum = table[(sum ^ bytes[i]) & 255] ^ (sum >>> 8);
  return ~sum >>> 0;
}

/** @param {Map<string, string>} metadata */
function unsupported(metadata) {
  const version = metadata.get("nmtx.version") ?? "";
  if (!/^\d+$/.test(version)) return "not a file that nmtx export wrote: it has no nmtx.version";
  if (Number(version) > LATEST_VERSION) {
    return `its format version is ${version} and this package reads up to ${LATEST_VERSION}; upgrade it`;
  }
  if (metadata.has("nmtx.tense_model")) {
    return "it needs its tense model, which this package cannot run; use nmtx infer or nmtx serve";
  }
  if (metadata.has("nmtx.factors")) return "it needs factors, which this package cannot give; use nmtx infer --factor";
  if (!metadata.has("nmtx.src_sentencepiece")) {
    return `it needs the ${metadata.get("nmtx.tokenizer")} tokenizer, which this package lacks; ` +
      "use nmtx infer or nmtx serve, or train with --preset auto or --pieces";
  }
  return undefined;
}

/** @param {Map<string, string>} metadata */
function parse(metadata) {
  /** @param {string} key */
  function text(key) {
    const value = metadata.get(key);
    if (value === undefined) throw new RangeError(`it has no ${key}`);
    return value;
  }

  /** @param {string} key */
  function number(key) {
    const value = Number(text(key));
    if (!(value >= 0)) throw new RangeError(`${key} is no number`);
    return value;
  }

  const sourcePieces = piecesOf(text("nmtx.src_sentencepiece"));
  const targetTokens = tokensOf(text("nmtx.tgt_vocab"));
  const maxWords = number("nmtx.max_length");
  const maxTokens = number("nmtx.max_tokens");
  return {
    sourceIds: idsOf(tokensOf(text("nmtx.src_vocab"))),
    targetIds: idsOf(targetTokens),
    targetTokens,
    sourcePieces,
    targetPieces: metadata.has("nmtx.tgt_sentencepiece") ? piecesOf(text("nmtx.tgt_sentencepiece")) : sourcePieces,
    tokenizer: text("nmtx.tokenizer"),
    sourceLang: languageOf(text("nmtx.src_lang")),
    targetLang: languageOf(text("nmtx.tgt_lang")),
    maxWords: maxTokens ? 0 : maxWords, // in a source sentence; 0: only its tokens count
    maxTokens: Math.max(maxTokens || PIECES_PER_WORD * maxWords, 1),
    margin: metadata.has("nmtx.margin") ? number("nmtx.margin") : 0, // 0: the search drops no hypothesis
    beam: Number(metadata.get("nmtx.beam")) || DEFAULT_BEAM, // the width that suits the model
    splitTokens: Number(metadata.get("nmtx.split_tokens") ?? (text("nmtx.origin.name") ? 80 : 0)),
  };
}

/** @param {string} base64 */
const piecesOf = (base64) => new SentencePiece(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));

/** @param {string} vocabulary */
const tokensOf = (vocabulary) => vocabulary.split("\n").map((t) => t.replace(/\\([\\n0])/g, (_, c) => ESCAPES[c]));

/** @param {string[]} tokens */
const idsOf = (tokens) => new Map(tokens.slice(CONTROLS).map((token, i) => [token, CONTROLS + i]));

/** @param {string} tag A tag such as fr-CA. */
const languageOf = (tag) => tag.split(/[-_]/)[0].toLowerCase();
