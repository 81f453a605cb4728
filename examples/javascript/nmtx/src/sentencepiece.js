// SentencePiece's unigram model (Kudo 2018), with a file's character map, user-defined symbols and byte fallback.
// It follows internal/token/sentencepiece, ties and rounding included.

import { CharacterMap } from "./charactermap.js";
import { byteLength, characterAt } from "./letters.js";
import { fields } from "./protobuf.js";

/** @import { Field } from "./protobuf.js" */
/** @typedef {{text: string, start: number}} Piece start is its offset in a text, with the space before it. */

const SPACE_MARK = "▁";

// The numbers of Google's sentencepiece_model.proto.
const [PIECE, TRAINER, NORMALIZER] = [1, 2, 3];
const [PIECE_TEXT, PIECE_SCORE, PIECE_KIND] = [1, 2, 3];
const BYTE_FALLBACK = 35;
const [CHARACTER_MAP, ADD_DUMMY_PREFIX, REMOVE_EXTRA_SPACES, ESCAPE_SPACES] = [2, 3, 4, 5];
const [NORMAL, USER_DEFINED, BYTE] = [1, 4, 6];

const UNKNOWN_PENALTY = 10; // how far an unknown character scores below the rarest piece
const MAX_CHARACTER_BYTES = 4;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class SentencePiece {
  /** @type {Map<string, number>} */
  #kinds = new Map();
  /** @type {Map<string, number>} Those of the pieces that a text may be cut into. */
  #scores = new Map();
  /** @type {Set<string>} */
  #symbolStarts = new Set();
  #lowestScore = Infinity;
  #longest = 0;

  /** @param {Uint8Array} file */
  constructor(file) {
    /** @type {Map<number, Field>[]} */
    const [trainer, normalizer] = [new Map(), new Map()];
    for (const { number, bytes } of fields(file)) {
      if (number === PIECE) this.#addPiece(bytes);
      if (number !== TRAINER && number !== NORMALIZER) continue;
      for (const field of fields(bytes)) (number === TRAINER ? trainer : normalizer).set(field.number, field);
    }
    if (this.#lowestScore === Infinity || !trainer.size || !normalizer.size) {
      throw new RangeError("the SentencePiece model is cut short");
    }
    this.unknownScore = Math.fround(this.#lowestScore - UNKNOWN_PENALTY);
    this.byteFallback = Boolean(trainer.get(BYTE_FALLBACK)?.integer);
    this.rules = new CharacterMap(normalizer.get(CHARACTER_MAP)?.bytes ?? new Uint8Array());
    this.addDummyPrefix = normalizer.get(ADD_DUMMY_PREFIX)?.integer !== 0;
    this.removeExtraSpaces = normalizer.get(REMOVE_EXTRA_SPACES)?.integer !== 0;
    this.space = normalizer.get(ESCAPE_SPACES)?.integer === 0 ? " " : SPACE_MARK;
  }

  /** @param {Uint8Array} message */
  #addPiece(message) {
    let text = "";
    let score = 0;
    let kind = NORMAL;
    for (const { number, integer, bytes } of fields(message)) {
      if (number === PIECE_TEXT) text = decoder.decode(bytes);
      if (number === PIECE_SCORE) score = new DataView(Uint8Array.from(bytes).buffer).getFloat32(0, true);
      if (number === PIECE_KIND) kind = integer;
    }
    if (!text || (kind === BYTE && !/^<0x[0-9A-F]{2}>$/.test(text))) throw new RangeError("a piece is misspelled");
    this.#kinds.set(text, kind);
    this.#longest = Math.max(this.#longest, text.length);
    if (kind === NORMAL) {
      this.#scores.set(text, score);
      this.#lowestScore = Math.min(this.#lowestScore, score);
    } else if (kind === USER_DEFINED) { // it beats any cut into normal pieces, whose scores are negative
      this.#scores.set(text, Math.fround(0.1 * (byteLength(text) - 1)));
      this.#symbolStarts.add(text[0]);
    }
  }

  /**
   * Cuts a text into its most probable pieces. A run of unknown characters is one piece, or else its bytes.
   * @param {string} text
   */
  encode(text) {
    const { normalized, origins } = this.#normalize(text);
    /** @type {Piece[]} */
    const pieces = [];
    let afterUnknown = false;
    for (const piece of this.#viterbi(normalized)) {
      const start = origins[piece.start];
      const unknown = !this.#scores.has(piece.text);
      if (unknown && this.byteFallback) {
        for (const byte of encoder.encode(piece.text)) {
          pieces.push({ text: `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`, start });
        }
      } else if (unknown && afterUnknown) {
        pieces[pieces.length - 1].text += piece.text;
      } else {
        pieces.push({ text: piece.text, start });
      }
      afterUnknown = unknown;
    }
    return pieces;
  }

  /**
   * Tells whether a vocabulary has all the pieces of a text.
   * @param {string} text
   * @param {Map<string, number>} ids
   */
  spells(text, ids) {
    return this.encode(text).every((piece) => ids.has(piece.text) || piece.text === SPACE_MARK);
  }

  /**
   * Returns the text as the pieces spell it, and for each of its offsets one in the given text.
   * @param {string} text
   */
  #normalize(text) {
    let normalized = "";
    /** @type {number[]} */
    const origins = [];
    let afterSpace = true;
    let started = false;
    for (const part of this.#replacements(text)) {
      let written = part.text;
      if (!started && written === " " && this.removeExtraSpaces) continue;
      if (afterSpace && this.removeExtraSpaces) written = written.replace(/^ +/, "");
      if (!started && this.addDummyPrefix) written = " " + written;
      started = true;
      if (written) afterSpace = written.endsWith(" ");
      normalized += written.replaceAll(" ", this.space);
      while (origins.length < normalized.length) origins.push(part.start);
    }
    while (this.removeExtraSpaces && normalized.endsWith(this.space)) normalized = normalized.slice(0, -1);
    return { normalized, origins };
  }

  /**
   * Yields what each part of a text becomes. A user-defined symbol stays as it is.
   * @param {string} text
   * @returns {Generator<Piece>}
   */
  *#replacements(text) {
    for (let start = 0; start < text.length; ) {
      const pieces = this.#symbolStarts.has(text[start]) ? this.#piecesAt(text, start) : [];
      const symbol = pieces.findLast((piece) => this.#kinds.get(piece) === USER_DEFINED);
      const match = symbol ? { replacement: symbol, end: start + symbol.length } : this.rules.match(text, start);
      yield { text: match.replacement, start };
      start = match.end;
    }
  }

  /**
   * Returns the pieces that start at an offset, the shortest first.
   * @param {string} text
   * @param {number} start
   */
  #piecesAt(text, start) {
    const length = Math.min(this.#longest, text.length - start);
    return Array.from({ length }, (_, i) => text.slice(start, start + i + 1)).filter((part) => this.#scores.has(part));
  }

  /** @param {string} text */
  #viterbi(text) {
    const best = new Float32Array(text.length + 1); // by offset, the score of the best cut that ends there
    const last = Array.from(best, () => ""); // and the last piece of that cut
    let start = 0;
    for (const character of text) {
      const pieces = this.#piecesAt(text, start);
      if (!this.#scores.has(character)) pieces.push(character);
      for (const piece of pieces) {
        const end = start + piece.length;
        const score = Math.fround(best[start] + (this.#scores.get(piece) ?? this.unknownScore));
        if (!last[end] || score > best[end]) {
          best[end] = score;
          last[end] = piece;
        }
      }
      start += character.length;
    }
    /** @type {Piece[]} */
    const cut = [];
    for (let end = text.length; end > 0; end -= last[end].length) {
      cut.push({ text: last[end], start: end - last[end].length });
    }
    return cut.reverse();
  }

  /**
   * Returns the text of each piece. A character in bytes belongs to the last of them.
   * @param {string[]} pieces
   */
  decode(pieces) {
    /** @type {string[]} */
    const texts = [];
    let dropsSpace = this.addDummyPrefix || this.removeExtraSpaces; // while nothing has been written
    while (texts.length < pieces.length) {
      let piece = pieces[texts.length];
      if (this.#kinds.get(piece) === BYTE) {
        texts.push(...this.#decodeCharacter(pieces.slice(texts.length, texts.length + MAX_CHARACTER_BYTES)));
        dropsSpace = false;
        continue;
      }
      if (dropsSpace && piece.startsWith(SPACE_MARK)) {
        piece = piece.slice(1);
        dropsSpace = this.removeExtraSpaces;
      }
      texts.push(piece.replaceAll(SPACE_MARK, " "));
      dropsSpace &&= piece === "";
    }
    return texts;
  }

  /**
   * Returns a text for each byte of the character that pieces start with, or U+FFFD for a first byte that starts none.
   * @param {string[]} pieces
   */
  #decodeCharacter(pieces) {
    const bytes = Uint8Array.from(pieces, (p) => (this.#kinds.get(p) === BYTE ? parseInt(p.slice(3, 5), 16) : 0));
    const character = characterAt(decoder.decode(bytes), 0);
    const spelled = encoder.encode(character);
    if (!spelled.every((byte, i) => byte === bytes[i])) return ["\ufffd"];
    return Array.from(spelled, (_, i) => (i === spelled.length - 1 ? character : ""));
  }
}
