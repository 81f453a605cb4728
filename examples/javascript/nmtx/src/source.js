// Cuts a line into sentences of tokens that are no longer than the model takes, as internal/token/codec does.

import { UNKNOWN } from "./modelfile.js";
import { Break, Paragraph } from "./sentences.js";
import { areGlued, findWords } from "./words.js";

/** @import { Info } from "./modelfile.js" */
/**
 * @typedef {object} Hypothesis
 * @property {number[]} ids With </s>, if it ended.
 * @property {number[]} attended For each id, the position of a source token.
 */
/**
 * @typedef {object} Sentence
 * @property {string} text
 * @property {number} first The place of its first word in the line.
 * @property {number} end The place after its last.
 * @property {string[]} tokens
 * @property {number[]} ids
 * @property {number[]} offsets Those of each token in the text.
 * @property {Hypothesis} best It is empty until the sentence has been searched.
 */

export class Source {
  /**
   * @param {string} line
   * @param {Info} info
   */
  constructor(line, info) {
    this.line = line;
    this.info = info;
    this.words = findWords(line, info.tokenizer, info.sourceLang);
  }

  sentences() {
    const cuts = this.#paragraph(0, this.words.length).cuts();
    // SentencePiece reads the text as it stands, so a cut would put a space into "Yahoo!Mail".
    const ends = cuts.filter((end) => end === this.words.length || !this.#glued(end));
    return ends.flatMap((end, i) => this.#fitted(ends[i - 1] ?? 0, end, this.info.maxTokens));
  }

  /**
   * @param {Sentence} sentence
   * @param {number} maxTokens
   */
  recut(sentence, maxTokens) {
    if (sentence.tokens.length <= maxTokens || sentence.end - sentence.first === 1) return [sentence];
    return this.#fitted(sentence.first, sentence.end, maxTokens);
  }

  /**
   * Halves words at their best break until each part fits.
   * @param {number} first
   * @param {number} end
   * @param {number} maxTokens
   * @param {number[]} [breaks] The break before each word, if it is known.
   * @returns {Sentence[]}
   */
  #fitted(first, end, maxTokens, breaks) {
    const sentence = this.#sentence(first, end);
    if (sentence.tokens.length <= maxTokens && end - first <= (this.info.maxWords || Infinity)) return [sentence];
    if (end - first === 1) {
      const length = Math.ceil(sentence.tokens.length / maxTokens);
      return Array.from({ length }, (_, i) => slice(sentence, i * maxTokens, (i + 1) * maxTokens));
    }
    breaks ??= this.#paragraph(first, end).breaks().map((kind, i) => (this.#glued(first + i) ? Break.NONE : kind));
    const cut = bestBreak(breaks);
    return [
      ...this.#fitted(first, first + cut, maxTokens, breaks.slice(0, cut)),
      ...this.#fitted(first + cut, end, maxTokens, breaks.slice(cut)),
    ];
  }

  /**
   * @param {number} first
   * @param {number} end
   * @returns {Sentence}
   */
  #sentence(first, end) {
    const { line, words, info } = this;
    const text = line.slice(first > 0 ? words[first].start : 0, end < words.length ? words[end - 1].end : line.length);
    const pieces = info.sourcePieces.encode(text);
    const tokens = pieces.map((piece) => piece.text);
    const ids = tokens.map((token) => info.sourceIds.get(token) ?? UNKNOWN);
    const offsets = pieces.map((piece) => piece.start);
    return { text, first, end, tokens, ids, offsets, best: { ids: [], attended: [] } };
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  #paragraph(first, end) {
    return new Paragraph(this.words.slice(first, end).map((word) => word.text));
  }

  /** @param {number} place */
  #glued(place) {
    return place > 0 && areGlued(this.words[place - 1], this.words[place]);
  }
}

/**
 * Returns the place, after the first, of the best break that is nearest to the middle.
 * @param {number[]} breaks
 */
function bestBreak(breaks) {
  let best = 1;
  for (let i = 2; i < breaks.length; i++) {
    const isNearer = Math.abs(2 * i - breaks.length) < Math.abs(2 * best - breaks.length);
    if (breaks[i] > breaks[best] || (breaks[i] === breaks[best] && isNearer)) best = i;
  }
  return best;
}

/**
 * Returns some of the tokens of a sentence that is one word.
 * @param {Sentence} sentence
 * @param {number} first
 * @param {number} end
 * @returns {Sentence}
 */
function slice(sentence, first, end) {
  const start = sentence.offsets[first];
  return {
    ...sentence,
    text: sentence.text.slice(start, sentence.offsets[end]),
    tokens: sentence.tokens.slice(first, end),
    ids: sentence.ids.slice(first, end),
    offsets: sentence.offsets.slice(first, end).map((offset) => offset - start),
  };
}
