// Writes out the tokens of a translation, as internal/token/codec does.

import { GAP, hasToken } from "./letters.js";
import { CONTROLS, UNKNOWN } from "./modelfile.js";

/** @import { Info } from "./modelfile.js" */
/** @import { Hypothesis, Sentence } from "./source.js" */

/** The translation of a sentence, open to corrections. */
export class Draft {
  /**
   * @param {Sentence} sentence
   * @param {string} text With a GAP for each unknown token.
   * @param {number[]} links For each offset of the text, that in the sentence's text which it attended to.
   */
  constructor(sentence, text, links) {
    this.sentence = sentence;
    this.text = text;
    this.links = links;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  replace(start, end, text) {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.links.splice(start, end - start, ...Array(text.length).fill(this.links[start]));
  }
}

/**
 * @param {Sentence} sentence
 * @param {Hypothesis} hypothesis
 * @param {Info} info
 */
export function write(sentence, hypothesis, info) {
  const tokens = hypothesis.ids.map((id) => (id === UNKNOWN ? GAP : id < CONTROLS ? "" : info.targetTokens[id]));
  const written = info.targetPieces.decode(tokens);
  const links = written.flatMap((part, i) => {
    const offset = sentence.offsets[hypothesis.attended[i]];
    const rest = sentence.text.slice(offset).trimStart();
    return Array(part.length).fill(rest ? sentence.text.length - rest.length : offset);
  });
  const text = oneLine(written.join("")).trimEnd();
  const start = text.length - text.trimStart().length;
  return new Draft(sentence, text.slice(start), links.slice(start, text.length));
}

/**
 * Copies a sentence for which the model wrote nothing to read.
 * @param {Sentence} sentence
 * @param {Info} info
 */
export function bestDraft(sentence, info) {
  const draft = write(sentence, sentence.best, info);
  if (hasToken(draft.text)) return draft;
  return new Draft(sentence, oneLine(sentence.text), Array.from({ length: sentence.text.length }, (_, i) => i));
}

/**
 * Turns line breaks and other control characters, which byte pieces can spell, into spaces.
 * @param {string} text
 */
const oneLine = (text) => text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
