// Tells the quotes and brackets that close from those that open, as internal/text/quotes.go does for prose.

import { STOPS, setOf, startsDigit } from "./letters.js";
import { IN_WORD } from "./words.js";

const CLOSING_BRACKETS = new Set(")]}›」』）");
const NEVER_FIRST = new Set(".,;:!?)]");
// These end in s, but are more often followed by a quotation than by a possessive apostrophe.
const NOT_PLURALS = setOf("'s is as was has his this its says reads means words terms");

/**
 * Returns the places of the words that close a quotation or a bracket.
 * @param {string[]} words
 */
export function closingMarks(words) {
  /** @type {Set<number>} */
  const closing = new Set();
  const inches = inchMarks(words);
  const open = { double: false, single: false, low: false, guillemet: false, inwards: false }; // " ' „ « »
  words.forEach((word, i) => {
    let opens = false;
    if (word === '"') {
      open.double = opens = !open.double && startsQuotation(words, i + 1) && !inches.has(i);
    } else if (word === "'") {
      open.single = opens = !open.single && startsQuotation(words, i + 1) && !isApostrophe(words, i);
    } else if (word === "‚") {
      open.single = opens = true;
    } else if (word === "„") {
      open.low = opens = true;
    } else if (word === "“" || word === "”") {
      opens = word === "“" && !open.low && startsQuotation(words, i + 1);
      open.low = false;
    } else if (word === "«") {
      open.guillemet = opens = !open.inwards;
      open.inwards = false;
    } else if (word === "»") {
      open.inwards = opens = !open.guillemet && !STOPS.has(words[i - 1]) && pointsInwards(words, i);
      open.guillemet = false;
    } else if (!CLOSING_BRACKETS.has(word)) {
      return;
    }
    if (!opens) closing.add(i);
  });
  return closing;
}

/**
 * @param {string[]} words
 * @param {number} i
 */
const startsQuotation = (words, i) => i < words.length && !NEVER_FIRST.has(words[i]);

/**
 * Finds each " that is like that of 27": it follows a measure, and leaves an even number of " after it.
 * @param {string[]} words
 */
function inchMarks(words) {
  /** @type {Set<number>} */
  const marks = new Set();
  let [later, laterAfterWords] = [0, 0];
  for (let i = words.length - 1; i > 0; i--) {
    if (words[i] !== '"') continue;
    const afterMeasure = /\p{N}$/u.test(words[i - 1]) && !/^[0-9]{4,}$/.test(words[i - 1]); // a year is none
    if (!afterMeasure) laterAfterWords++;
    else if (later % 2 === 0 || laterAfterWords % 2 === 0) marks.add(i);
    later++;
  }
  return marks;
}

/**
 * Tells whether a ' ends a word, as in boys', and opens no quotation.
 * @param {string[]} words
 * @param {number} i
 */
function isApostrophe(words, i) {
  if (i === 0 || !IN_WORD.test([...words[i - 1]].at(-1) ?? "")) return false;
  const partner = words.indexOf("'", i + 1);
  if (partner < 0) return !startsDigit(words[i + 1]); // the '90s
  const bothPlural = [words[i - 1], words[partner - 1]].every((word) => word.endsWith("s") && !NOT_PLURALS.has(word));
  return bothPlural && startsQuotation(words, partner + 1);
}

/**
 * Tells whether a » opens a quotation, as in »German«.
 * @param {string[]} words
 * @param {number} i
 */
function pointsInwards(words, i) {
  const partner = nextGuillemet(words, i);
  if (partner === i + 1 || words[partner] !== "«") return false;
  const isLast = nextGuillemet(words, partner) === words.length;
  return isLast || STOPS.has(words[partner - 1]) || !startsQuotation(words, partner + 1);
}

/**
 * @param {string[]} words
 * @param {number} after
 */
function nextGuillemet(words, after) {
  let i = after + 1;
  while (i < words.length && words[i] !== "«" && words[i] !== "»") i++;
  return i;
}
