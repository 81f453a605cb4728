// SentencePiece's rules of normalization, as a double array (Aoe 1989) over bytes, in the layout of darts-clone.

import { characterAt } from "./letters.js";

const VALUE = 1 << 31; // marks a unit that is no node, and holds where a replacement starts
const ENDS_RULE = 1 << 8;
const WIDE_OFFSET = 1 << 9;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class CharacterMap {
  /** @param {Uint8Array} data The size of the array in bytes, the array, and the replacements; or nothing. */
  constructor(data) {
    const view = new DataView(data.buffer, data.byteOffset, data.length);
    const size = data.length > 0 ? view.getUint32(0, true) : 0;
    if (size > data.length) throw new RangeError("the character map is cut short");
    this.units = Int32Array.from({ length: size / 4 }, (_, i) => view.getInt32(4 + 4 * i, true));
    this.replacements = data.subarray(4 + size);
  }

  /**
   * Returns what the longest rule at an offset writes, and where it ends. Without one, a character stays.
   * @param {string} text
   * @param {number} start
   */
  match(text, start) {
    const first = characterAt(text, start);
    let found = { replacement: first, end: start + first.length };
    let node = 0;
    for (let at = start; at < text.length; ) {
      const character = characterAt(text, at);
      at += character.length;
      for (const byte of encoder.encode(character)) {
        node = this.#base(node) ^ byte;
        if ((this.#unit(node) & (VALUE | 0xff)) !== byte) return found;
      }
      if (this.#unit(node) & ENDS_RULE) {
        const rest = this.replacements.subarray(this.#unit(this.#base(node)) & ~VALUE);
        found = { replacement: decoder.decode(rest.subarray(0, rest.indexOf(0))), end: at };
      }
    }
    return found;
  }

  /** @param {number} i */
  #unit(i) {
    return this.units[i] ?? VALUE;
  }

  /** @param {number} node */
  #base(node) {
    const unit = this.#unit(node);
    return node ^ ((unit >>> 10) << (unit & WIDE_OFFSET ? 8 : 0));
  }
}
