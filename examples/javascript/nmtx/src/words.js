// Finds the words of a line, as internal/text/scan.go does. No model reads them: they tell where sentences end.

import { INVISIBLE, UNSPACED, setOf, startsDigit, startsLower } from "./letters.js";

/** @typedef {{text: string, start: number, end: number}} Word */
/**
 * @typedef {object} Rules
 * @property {RegExp} token Its group "stem" is a word that may be an abbreviation.
 * @property {Set<string>} titles These stand before a name: Mr. Smith.
 * @property {Set<string>} beforeNumbers These are also ordinary words, so count only before a digit: No. 5.
 * @property {Set<string>} [others] These count unless a capital follows: etc. Without them, any word does.
 */

const { raw } = String;

const WORD_PART = raw`[\p{L}\p{M}\p{N}_\u200c\u200d-]`;
const INNER_APOSTROPHE = raw`(?<=[\p{L}\p{M}])'(?=\p{L})`;
// A part of a word: also the period of example.com, and the comma of 1,000.
const STEM_PART = raw`${WORD_PART}|\.(?=${WORD_PART})|(?<=[0-9]),(?=[0-9])`;
const STEM = `(?:${STEM_PART})+`;
const WORD_START = raw`(?=${WORD_PART}|(?<![^ ])\.[0-9])`;
const ADDRESS = raw`https?:(?=//)[^ "<>«»“”]*[^ "<>«»“”.,;:!?)\]'…]`;
const SYMBOL = raw`\.+|[^ ](?:[\p{M}\u200d\p{Emoji_Modifier}]|(?<=\u200d)\P{ASCII})*`;
const ENGLISH_ENDING = `(?:${INNER_APOSTROPHE}|(?<=.)'(?=(?:[stdm]|re|ve|ll)(?!${WORD_PART}|')))${STEM}`;
const ELIDED = "c|d|j|l|m|n|s|t|(?:jus|lors|puis|quoi|quel)?qu|aujourd"
  .replace(/[a-z]/g, (c) => `[${c}${c.toUpperCase()}]`);
const FRENCH_ELISION = `(?<!')(?:${ELIDED})'|${STEM}${INNER_APOSTROPHE}`;

export const IN_WORD = new RegExp(WORD_PART, "u");
const IS_INVISIBLE = new RegExp(`[${INVISIBLE}]`, "u");
const IS_UNSPACED = new RegExp(UNSPACED, "u");

/** @param {string} word */
const tokenPattern = (word) => new RegExp(`${ADDRESS}|${word}|${SYMBOL}`, "gu");

/** @type {Rules} */
const ENGLISH = {
  token: tokenPattern(`${WORD_START}(?<stem>${STEM})|${ENGLISH_ENDING}`),
  titles: setOf(`Mr Mrs Ms Mx Messrs Dr Prof Rev Fr St Mt Ft Hon Pres Gov Sen Rep Amb
    Gen Col Maj Capt Lt Sgt Cpl Pvt Adm Cmdr Supt Insp v vs cf Cf viz`),
  beforeNumbers: setOf(`No no Nos nos Art art Fig fig Figs figs p pp para Para ch Ch sec Sec vol Vol
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec c ca tel Tel ext`),
  others: setOf(`etc al approx dept Dept Inc Ltd Co Corp Bros Jr Sr Esq Ave Blvd Rd
    ft lb lbs oz hr hrs ibid eds incl misc govt`),
};
/** @type {Rules} */
const FRENCH = {
  token: tokenPattern(`${WORD_START}(?:${FRENCH_ELISION}|(?<stem>${STEM}))`),
  titles: setOf("MM Mr Mrs Dr Pr Prof St Ste cf Cf av apr bd vs"),
  beforeNumbers: setOf("art Art chap Chap fig Fig vol Vol p pp t no No al tél Tél janv févr avr juil sept oct nov déc"),
  others: setOf("etc env ex éd coll ibid op cit suiv resp hab max min réf boul Inc Ltd Jr"),
};
/** @type {Rules} */
const GENERAL = {
  token: tokenPattern(`${WORD_START}(?<stem>(?:${STEM_PART}|${INNER_APOSTROPHE})+)`),
  titles: setOf("Dr Dra Prof Mr Mrs Ms Sr Sra Srta Sig Dott Hr Fr St"),
  beforeNumbers: setOf("No Nr Art art p pp"),
};
const RULES = new Map([["en", ENGLISH], ["fr", FRENCH]]);

/**
 * @param {string} line
 * @param {string} tokenizer
 * @param {string} lang
 * @returns {Word[]}
 */
export function findWords(line, tokenizer, lang) {
  if (tokenizer === "space") {
    const matches = line.matchAll(/\P{White_Space}+/gu);
    return Array.from(matches, ({ 0: text, index }) => ({ text, start: index, end: index + text.length }));
  }
  const rules = RULES.get(lang) ?? GENERAL;
  const spaced = line.replace(/[\p{White_Space}\u200b]/gu, " ").replace(/[‘’]/g, "'").replace(/[\u2010\u2011]/g, "-");
  const origins = Array.from({ length: spaced.length }, (_, i) => i).filter((i) => !IS_INVISIBLE.test(spaced[i]));
  const plain = origins.map((origin) => spaced[origin]).join("");
  const words = [];
  rules.token.lastIndex = 0;
  for (let match = rules.token.exec(plain); match; match = rules.token.exec(plain)) {
    const stem = match.groups?.stem;
    let end = rules.token.lastIndex;
    if (stem && plain[end] === "." && keepsPeriod(rules, stem.normalize(), plain.slice(end + 1))) end++;
    rules.token.lastIndex = end;
    const text = plain.slice(match.index, end).normalize();
    words.push({ text, start: origins[match.index], end: origins[end - 1] + 1 });
  }
  return words;
}

/**
 * Tells whether the period between a word and the rest of its line is that of an abbreviation.
 * @param {Rules} rules
 * @param {string} word
 * @param {string} rest
 */
function keepsPeriod(rules, word, rest) {
  const following = rest.trimStart();
  if (rest.startsWith(".")) return false;
  if (isDotted(word)) return true;
  if (rules.titles.has(word) || isInitial(word)) return /^[\p{L}0-9,]/u.test(following);
  if (rules.beforeNumbers.has(word)) return startsDigit(following);
  if (!rules.others) return startsLower(following);
  return rules.others.has(word) && /^[\p{Ll}0-9,;:)?!]/u.test(following);
}

/**
 * Tells whether a word is like U.S, Ph.D or J.-C, and unlike 3.5 or example.com.
 * @param {string} word
 */
export const isDotted = (word) => word.includes(".") && word.split(".").every((part) => /(^|-)[^-]?\p{L}$/u.test(part));

/** @param {string} word */
export const isInitial = (word) => word !== "I" && /^\p{Lu}$/u.test(word);

/**
 * Tells whether two words touch, in a script that would have a space between them.
 * @param {Word} before
 * @param {Word} after
 */
export function areGlued(before, after) {
  return before.end === after.start && !IS_UNSPACED.test(`${[...before.text].at(-1)}${[...after.text][0]}`);
}
