// Classes of characters, as internal/text has them. Those that are strings are parts of regular expressions.

export const GAP = "\uffff"; // stands in a translation for an unknown token

export const SPACE = String.raw`\p{White_Space}`;
// A character of a script that has no spaces between its words, or a Chinese or Japanese punctuation mark.
export const UNSPACED =
  String.raw`(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー・]` +
  String.raw`|\p{sc=Tibetan}|(?![\p{L}\p{M}\p{N}])[\u3001-\u303f\uff01-\uff65])`;
// A letter, a digit or an accent of any other script.
export const IN_SPACED_WORD = String.raw`(?:(?!${UNSPACED})[\p{L}\p{Nd}\p{M}])`;
// What no word has, besides white space: controls, the soft hyphen, direction marks and word joiners.
export const INVISIBLE = String.raw`\p{Cc}\u00ad\u200e\u200f\u2060\ufeff`;

export const STOPS = setOf(". ! ? ... … 。 ！ ？ ؟ ।");

const VISIBLE = new RegExp(String.raw`[^${SPACE}${INVISIBLE}\u200b]`, "u");
const ENCLOSES = /[\p{White_Space}"'*•¿¡\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}]/u;
const encoder = new TextEncoder();

/** @param {string} words With white space between them. */
export function setOf(words) {
  return new Set(words.split(/\s+/));
}

/** @param {string} text */
export const byteLength = (text) => encoder.encode(text).length;

/** @param {string} text */
export const hasToken = (text) => VISIBLE.test(text);

/** @param {string} text */
export const hasLetter = (text) => /\p{L}/u.test(text);

/** @param {string} text */
export const startsUpper = (text) => /^\p{Lu}/u.test(text);

/** @param {string} text */
export const startsLower = (text) => /^\p{Ll}/u.test(text);

/** @param {string} text */
export const startsDigit = (text) => /^[0-9]/.test(text);

/**
 * Returns the character that starts at an offset, or "" at the end.
 * @param {string} text
 * @param {number} offset
 */
export function characterAt(text, offset) {
  const code = text.codePointAt(offset);
  return code === undefined ? "" : String.fromCodePoint(code);
}

/**
 * Tells whether a text is empty or ends in a stop, but for spaces, quotes, brackets and dashes.
 * @param {string} before
 */
export function startsSentence(before) {
  let last = before.length - 1;
  while (last >= 0 && ENCLOSES.test(before[last])) last--;
  return last < 0 || STOPS.has(before[last]);
}
