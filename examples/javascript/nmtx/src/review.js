// Counts the faults of a hypothesis, as infer/rank.go and internal/guard/review do.

import { write } from "./draft.js";
import { CONTROLS, END } from "./modelfile.js";
import { losesNumber } from "./numbers.js";

/** @import { Info } from "./modelfile.js" */
/** @import { Hypothesis, Sentence } from "./source.js" */

export const LONG_SENTENCE = 56; // the number of source tokens above which a model may stop before the end
const MAX_PERIOD = 40; // the longest phrase, in tokens, whose repetition is looked for
const FEWEST_REPEATED = 3; // so that "very very" passes
const SLACK = 12; // in letters: a word or two may have any translation that has a word

/**
 * @param {Sentence} sentence
 * @param {Hypothesis} hypothesis
 * @param {Info} info
 */
export function countFaults(sentence, hypothesis, info) {
  const { ids } = hypothesis;
  const sourceWidth = widthOf(sentence.tokens.join(""));
  const width = widthOf(ids.map((id) => (id < CONTROLS ? "" : info.targetTokens[id])).join(""));
  const tooShort = 10 * width + 5 * SLACK < 6 * sourceWidth || (width === 0 && sourceWidth > 0);
  const tooLong = width > 2 * (sourceWidth + SLACK) || !ids.includes(END);
  const faults = [
    tooShort || tooLong || breaksOff(sentence, hypothesis, info),
    repeats(sentence.ids, ids),
    losesNumber(sentence.text, write(sentence, hypothesis, info).text, info.targetLang),
  ];
  return faults.filter(Boolean).length;
}

/**
 * Tells whether a long sentence ends in a stop, and its translation in mid-sentence.
 * @param {Sentence} sentence
 * @param {Hypothesis} hypothesis
 * @param {Info} info
 */
export function breaksOff({ tokens }, { ids }, info) {
  if (tokens.length <= LONG_SENTENCE || ids.length < 2 || ids.at(-1) !== END) return false;
  // Thai and Lao have no stop.
  const unfinished = /(?![\p{sc=Thai}\p{sc=Lao}])[\p{L},;'’▁-]$/u.test(info.targetTokens[ids[ids.length - 2]].trim());
  return unfinished && /[.!?。"”]$/.test(tokens[tokens.length - 1].trim());
}

/**
 * Counts letters and digits, and a character that stands for a syllable or a word as several.
 * @param {string} text
 */
function widthOf(text) {
  /** @param {RegExp} pattern */
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return count(/[\p{L}\p{Nd}\p{M}]/gu) + 2 * count(/\p{sc=Han}/gu) + count(/\p{sc=Hangul}/gu);
}

/**
 * Tells whether a translation says something again at once, and its source does nothing like it.
 * @param {number[]} source
 * @param {number[]} target
 */
function repeats(source, target) {
  const repeated = repeatedTokens(target);
  if (repeated < FEWEST_REPEATED) return false;
  const excuse = repeatedTokens(source);
  return excuse === 0 || repeated > 4 * excuse + 8;
}

/**
 * Returns the length of the longest stretch that copies, at least once in full, the phrase before it.
 * @param {number[]} ids
 */
function repeatedTokens(ids) {
  let longest = 0;
  for (let period = 1; period <= Math.min(ids.length / 2, MAX_PERIOD); period++) {
    let run = 0;
    for (let i = period; i < ids.length; i++) {
      run = ids[i] === ids[i - period] ? run + 1 : 0;
      if (run >= period) longest = Math.max(longest, run);
    }
  }
  return longest;
}
