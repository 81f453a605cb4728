// Puts back the letters that a model cannot read or write, as internal/guard/mend does.
// Such a model writes an unknown token, a gap, for a letter that its vocabulary lacks: T5 has no œ, ï or À.

import { frenchLetter } from "./french.js";
import { GAP, IN_SPACED_WORD, SPACE, byteLength, characterAt, hasToken, startsLower, startsUpper } from "./letters.js";

/** @import { Draft } from "./draft.js" */
/** @import { Info } from "./modelfile.js" */
/**
 * @typedef {object} SourceWord
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {string[]} unread The runs of characters that the model cannot read.
 * @property {string[]} sides The text around those runs.
 * @property {boolean} isUnreadable Whether it is one such run.
 */
/**
 * @typedef {object} Gap
 * @property {string} left The rest of its word.
 * @property {string} right
 * @property {string} before The text around the word.
 * @property {string} after
 * @property {number[]} links Those of the word.
 */

// A word is a run of letters, digits and gaps, or one other character.
const WORD = new RegExp(`(?:${GAP}|${IN_SPACED_WORD})+|[^${SPACE}]`, "gu");
// How well a gap fits characters that the model could not read, besides the letters around them.
const [LINKED_FIT, EXACT_FIT] = [1000, 2000];
/** @type {Record<string, string>} The letters that Unicode does not divide into a plain letter and an accent. */
const UNDIVIDED = { œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l", ı: "i" };

/**
 * Fills the gaps that it can, and restores the source's words that the model wrote without their letters.
 * @param {Draft} draft
 * @param {Info} info
 */
export function mend(draft, info) {
  const source = sourceWords(draft.sentence.text, info);
  for (let at = draft.text.indexOf(GAP); at >= 0; ) {
    const filling = fill(gapAt(draft, at), source, info);
    draft.replace(at, at + 1, filling);
    at = draft.text.indexOf(GAP, at + filling.length);
  }
  for (const word of source) {
    if (word.unread.length > 0 && !word.isUnreadable && !draft.text.includes(word.text)) restore(draft, word);
  }
}

/**
 * Mends the seams of a sentence that was translated in parts, each with a capital and a period.
 * @param {Draft[]} drafts
 * @param {Info} info
 */
export function joinClauses(drafts, info) {
  for (let i = 1; i < drafts.length; i++) {
    const [before, draft] = [drafts[i - 1], drafts[i]];
    const pause = before.sentence.text.trimEnd().slice(-1);
    const clause = draft.sentence.text.trim();
    if ((pause !== "," && pause !== ";") || !startsLower(clause)) continue;
    if (/(?<!\.)\.$/.test(before.text)) before.replace(before.text.length - 1, before.text.length, pause);
    const first = draft.text.match(WORD)?.[0] ?? "";
    // A name keeps its capital, and so may any word in German.
    const isName = /.\p{Lu}/u.test(first) || (byteLength(first) > "Les".length && clause.includes(first));
    if (startsUpper(first) && !isName && first !== "I" && info.targetLang !== "de") {
      const capital = characterAt(first, 0);
      draft.replace(0, capital.length, capital.toLowerCase());
    }
  }
}

/**
 * @param {string} line
 * @returns {import("./words.js").Word[]}
 */
function wordsOf(line) {
  return Array.from(line.matchAll(WORD), ({ 0: text, index }) => ({ text, start: index, end: index + text.length }));
}

/**
 * Joins unreadable words that touch, such as 你好, since the model reads one unknown token for them.
 * @param {string} sentence
 * @param {Info} info
 */
function sourceWords(sentence, info) {
  /** @type {SourceWord[]} */
  const words = [];
  for (const word of wordsOf(sentence).map((word) => sourceWord(word, info))) {
    const before = words.at(-1);
    if (before?.isUnreadable && word.isUnreadable && before.end === word.start) {
      before.text += word.text;
      before.end = word.end;
    } else {
      words.push(word);
    }
  }
  return words;
}

/**
 * @param {SourceWord} word
 * @param {number[]} links
 */
const isLinked = (word, links) => links.some((link) => word.start <= link && link < word.end);

/**
 * @param {import("./words.js").Word} word
 * @param {Info} info
 * @returns {SourceWord}
 */
function sourceWord({ text, start, end }, info) {
  /** @type {string[]} */
  const unread = [];
  const sides = [""];
  for (const character of text.normalize()) {
    if (!hasToken(character) || info.sourcePieces.spells(character, info.sourceIds)) {
      sides[sides.length - 1] += character;
    } else if (unread.length > 0 && sides.at(-1) === "") {
      unread[unread.length - 1] += character;
    } else {
      unread.push(character);
      sides.push("");
    }
  }
  return { text: text.normalize(), start, end, unread, sides, isUnreadable: sides.join(GAP) === GAP };
}

/**
 * @param {Draft} draft
 * @param {number} at
 * @returns {Gap}
 */
function gapAt({ text, links }, at) {
  const [{ start, end }] = wordsOf(text).filter((word) => word.end > at);
  return {
    left: text.slice(start, at),
    right: text.slice(at + 1, end),
    before: text.slice(0, start),
    after: text.slice(end),
    links: links.slice(start, end),
  };
}

/**
 * Returns the text for a gap, which is the gap itself if nothing tells it. The surest evidence comes first.
 * @param {Gap} gap
 * @param {SourceWord[]} source
 * @param {Info} info
 */
function fill(gap, source, info) {
  const [best] = source.flatMap((word) => [...fits(gap, word)]).sort((a, b) => b.fit - a.fit);
  if (best && best.fit >= LINKED_FIT) return best.run;
  const letter = info.targetLang === "fr" ? frenchLetter(gap) : "";
  if (letter && !info.targetPieces.spells(letter, info.targetIds)) return letter;
  if (best) return best.run;
  if (byteLength(gap.left + gap.right) < 3) return GAP;
  // The model may remember an accent that the source left out, as in "Pe?a" for "Pena".
  for (const { text } of source) {
    const character = characterAt(text, gap.left.length);
    if (character && text === gap.left + character + gap.right) return character;
  }
  return GAP;
}

/**
 * Yields the unreadable runs of a word that may fill a gap, each with a measure of how well it fits.
 * @param {Gap} gap
 * @param {SourceWord} word
 * @returns {Generator<{fit: number, run: string}>}
 */
function* fits(gap, word) {
  const alone = !gap.left && !gap.right;
  if (word.isUnreadable) { // a symbol may touch a word, but is not inside one
    const run = word.text;
    if (isLinked(word, [gap.links[gap.left.length]])) yield { fit: LINKED_FIT, run };
    else if (alone || (!(gap.left && gap.right) && !gap.before.includes(run))) yield { fit: 1, run };
    return;
  }
  if (alone) return;
  const [gapLeft, gapRight] = [gap.left.toLowerCase(), gap.right.toLowerCase()];
  const linked = isLinked(word, gap.links);
  let left = "";
  for (const [i, run] of word.unread.entries()) {
    left += word.sides[i].toLowerCase();
    const right = word.sides.slice(i + 1).join(GAP).toLowerCase();
    const sharedLeft = sharedStart([...gapLeft].reverse(), [...left].reverse());
    const shared = sharedLeft + sharedStart([...gapRight], [...right]);
    if (gapLeft === left && gapRight === right) yield { fit: EXACT_FIT, run };
    else if (linked && shared >= 2) yield { fit: LINKED_FIT + shared, run };
    else if (linked || shared >= 3) yield { fit: 1 + shared, run };
    left += run.toLowerCase();
  }
}

/**
 * @param {string[]} a
 * @param {string[]} b
 */
function sharedStart(a, b) {
  const differing = a.findIndex((character, i) => character !== b[i]);
  return differing < 0 ? a.length : differing;
}

/**
 * Writes a source word in place of the draft's copy of it, which lacks its unreadable letters or has others.
 * @param {Draft} draft
 * @param {SourceWord} word
 */
function restore(draft, word) {
  const lower = word.text.toLowerCase();
  const sides = word.sides.map((side) => side.toLowerCase());
  const [head, tail] = [sides[0], sides[sides.length - 1]];
  const plain = Array.from(lower, (c) => UNDIVIDED[c] ?? c).join("").normalize("NFD").replace(/\p{Mn}/gu, "");
  for (const { text, start, end } of wordsOf(draft.text)) {
    const copied = text.toLowerCase();
    if (copied === lower) return;
    const alike = copied.startsWith(head) && copied.slice(head.length).endsWith(tail) && byteLength(head + tail) >= 2;
    // A common word may have a translation that is spelled almost like it.
    const isCopy = startsUpper(word.text) || copied === sides.join("") || copied === plain;
    const linked = isLinked(word, draft.links.slice(start, end));
    if (alike && isCopy && linked && copied.length <= word.text.length + 1) {
      draft.replace(start, end, word.text);
      return;
    }
  }
}
