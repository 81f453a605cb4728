// Gives a line in capitals its ordinary spelling, and back, as internal/guard/protect/capitals.go does.

import { IN_SPACED_WORD, byteLength, startsSentence } from "./letters.js";

/** @import { Info } from "./modelfile.js" */

const WORD = new RegExp(`${IN_SPACED_WORD}+`, "gu");
const MAX_WORD_BYTES = 64; // the longest word whose spellings are compared

/**
 * Neither ß nor a letter without case has a capital that people write.
 * @param {string} line
 */
export const inCapitals = (line) => /\p{Lu}\p{Lu}/u.test(line) && !/(?![\p{Lu}ß])\p{L}/u.test(line);

/**
 * @param {string} line
 * @param {string} lang
 */
export function toCapitals(line, lang) {
  return (["tr", "az"].includes(lang) ? line.replaceAll("i", "İ") : line).toUpperCase();
}

/**
 * @param {string} line
 * @param {Info} info
 */
export const respell = (line, info) => line.replace(WORD, (word, at) => spelling(word, line.slice(0, at), info));

/**
 * The model's vocabulary tells names and acronyms: it has Paris in fewer tokens than paris.
 * @param {string} capitals
 * @param {string} before
 * @param {Info} info
 */
function spelling(capitals, before, info) {
  /** @param {string} word */
  function rarity(word) {
    const costs = info.sourcePieces.encode(word).map(({ text }) => (info.sourceIds.has(text) ? 1 : word.length + 2));
    return costs.reduce((sum, cost) => sum + cost, 0);
  }

  const small = capitals.replaceAll("İ", "I").toLowerCase();
  const isEnding = ["'", "’"].includes(before.slice(-1)) && byteLength(small) <= "ll".length;
  if (/^\p{L}.*\p{Nd}/u.test(capitals)) return capitals;
  if (isEnding || byteLength(capitals) > MAX_WORD_BYTES) return small;
  if (["i", "ok"].includes(small) && info.sourceLang === "en") return capitals;
  const name = small.replace(/^./u, (first) => first.toUpperCase());
  const [best] = [small, name, capitals].sort((a, b) => rarity(a) - rarity(b));
  return best === small && startsSentence(before) ? name : best;
}
