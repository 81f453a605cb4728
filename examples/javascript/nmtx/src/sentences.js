// Finds where sentences and clauses end among the words of a line, as internal/text/sentences.go does.

import { STOPS, characterAt, hasLetter, setOf, startsDigit, startsLower, startsUpper } from "./letters.js";
import { closingMarks } from "./quotes.js";
import { IN_WORD, isDotted, isInitial } from "./words.js";

const PAUSES = new Set(",;:、，；،؛");
const CLAUSE_ENDS = new Set(";:；：؛");
const DASHES = setOf("- -- – —");
// Words that have a capital only at the start of a sentence.
const OPENERS = setOf(`A An The This That These Those There Then He She It We They You His Her Its Our Their My But
  However If When In On At
  Le La Les L' Un Une Il Ils Elle Elles Nous Vous Je J' Ce C' Cette Mais Der Die Das Er Es Wir`);
// Abbreviations that lead to more of the same sentence, and those that stand before a number.
const INTRODUCERS = setOf("e.g E.g i.e I.e a.k.a z.B d.h u.a p.ex c.-à-d P.S N.B");
const NUMBERED = setOf(`no nos nr art fig figs vol vols ch chap sec sect para pp pt bk tab eq ref op tel ca approx env
  max min inkl incl bzw vgl abs pag pág núm num jan feb mar apr aug sep sept oct nov dec`);
// Names that start with a period, as .NET does.
const DOTTED_NAMES = setOf(`NET com org edu gov txt pdf docx xlsx csv tsv json xml html css js py exe dll png jpg jpeg
  gif svg mp3 mp4 gz md yaml yml env gitignore htaccess bashrc`);
const SPEECH_VERBS = setOf(`said says asked asks cried cries shouted shouts yelled yells screamed whispered whispers
  replied replies answered answers exclaimed exclaims called added adds demanded muttered murmured snapped
  wondered thought insisted begged ordered warned continued repeated told`);
const LONGEST_NAME = 3; // of a speaker, in words

/** How good a place between two words is for cutting a sentence that is too long. */
export const Break = { NONE: 0, WORD: 1, COMMA: 2, CLAUSE: 3, SENTENCE: 4 };

/** Its methods take and return places among its words. */
export class Paragraph {
  /** @param {string[]} words */
  constructor(words) {
    this.words = words;
    this.closing = closingMarks(words);
  }

  /** @param {number} i */
  #at(i) {
    return this.words[i] ?? "";
  }

  /** Returns the end of each sentence. */
  cuts() {
    return this.#possibleEnds().filter((end) => end === this.words.length || this.#startsSentence(end));
  }

  /** Returns the kind of break before each word. A closing mark stays with the mark before it. */
  breaks() {
    const breaks = [Break.NONE];
    this.words.forEach((word, i) => {
      if (CLAUSE_ENDS.has(word)) {
        breaks.push(Break.CLAUSE);
      } else if (PAUSES.has(word) || DASHES.has(word)) {
        breaks.push(Break.COMMA);
      } else if (this.closing.has(i)) {
        breaks.push(Math.max(Break.WORD, breaks[i]));
        breaks[i] = Break.NONE;
      } else {
        breaks.push(Break.WORD);
      }
    });
    for (const end of this.#possibleEnds()) breaks[end] = Break.SENTENCE;
    return breaks.slice(0, -1);
  }

  /** Returns the places after a stop and its closing marks, unless a comma or the like follows, and the last. */
  #possibleEnds() {
    const ends = [];
    for (let i = 0; i < this.words.length; ) {
      const stops = this.#endsSentence(i);
      i++;
      while (stops && (this.closing.has(i) || STOPS.has(this.#at(i)))) i++;
      while (stops && this.#isFootnote(i)) i += 3;
      if (i === this.words.length || (stops && !PAUSES.has(this.#at(i)))) ends.push(i);
    }
    return ends;
  }

  /** @param {number} i */
  #endsSentence(i) {
    const [before, word, after] = [this.#at(i - 1), this.#at(i), this.#at(i + 1)];
    if (word === "..." || word === "…") return startsUpper(after); // it may be a mere hesitation
    if (word === ".") {
      const startsName = DOTTED_NAMES.has(after) && !/^\p{Lu}{2,}$/u.test(before);
      return !startsName && !this.#isItemNumber(i - 1) && !citesRoman(before.toLowerCase(), after);
    }
    if (word.endsWith(".")) { // an abbreviation shares its period with the sentence
      const stem = word.slice(0, -1);
      return OPENERS.has(after) && (isDotted(stem) || isInitial(stem)) && !INTRODUCERS.has(stem);
    }
    return STOPS.has(word);
  }

  /** @param {number} i */
  #isItemNumber(i) {
    const [before, word] = [this.#at(i - 1), this.#at(i)];
    const isNumeral = /^([0-9][0-9.]*|[IVXL]{2,})$/.test(word);
    return isNumeral && (i === 0 || STOPS.has(before) || (before === ":" && word === "1"));
  }

  /** @param {number} i */
  #isFootnote(i) {
    return this.#at(i) === "[" && this.#at(i + 2) === "]" && /^([0-9]|[!-~]$)/.test(this.#at(i + 1));
  }

  /**
   * Looks past opening marks and dashes for a digit, or a letter that is not small.
   * @param {number} i
   */
  #startsSentence(i) {
    if (this.#namesSpeaker(i)) return false;
    for (const word of this.words.slice(i, i + 3)) {
      const first = characterAt(word.replace(/^-+/, ""), 0);
      if (startsDigit(first)) return this.#numberStartsSentence(i);
      // These Japanese particles go on after a quotation.
      const quotes = /^(と|って)/.test(word) && this.closing.has(i - 1);
      if (IN_WORD.test(first)) return hasLetter(first) && !startsLower(first) && !quotes;
    }
    return false;
  }

  /**
   * After a period, a number must be that of an item, or the word before must be unlike an abbreviation.
   * @param {number} i
   */
  #numberStartsSentence(i) {
    const word = this.#at(i - 2);
    if (this.#at(i - 1) !== ".") return true;
    if (NUMBERED.has(word.toLowerCase())) return false;
    if ((this.#at(i + 1) === "." && startsUpper(this.#at(i + 2))) || !IN_WORD.test(word)) return true;
    return [...word].length >= (startsLower(word) ? 2 : 4);
  }

  /**
   * Tells whether a word goes on after a quoted question or cry, as in: "Stop!" Tom said.
   * @param {number} i
   */
  #namesSpeaker(i) {
    if (!/^[!?] ["'”»]$/.test(`${this.#at(i - 2)} ${this.#at(i - 1)}`) || OPENERS.has(this.#at(i))) return false;
    let end = i;
    while (end < i + LONGEST_NAME && startsUpper(this.#at(end))) end++;
    return SPEECH_VERBS.has(this.#at(end));
  }
}

/**
 * Tells whether the period between two words is that of a citation such as vol. IX.
 * @param {string} before
 * @param {string} after
 */
function citesRoman(before, after) {
  if (after === "L" || (after === "I" && ["no", "art", "max"].includes(before))) return false;
  return /^[IVXL]+$/.test(after) && (NUMBERED.has(before) || before === "p" || before === "t");
}
