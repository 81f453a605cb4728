// A line on its way to its translation, as infer/passage.go and infer/correct.go take plain prose.

import { inCapitals, respell, toCapitals } from "./capitals.js";
import { bestDraft } from "./draft.js";
import { GAP, hasLetter, setOf } from "./letters.js";
import { joinClauses, mend } from "./mend.js";
import { UNKNOWN } from "./modelfile.js";
import { LONG_SENTENCE, breaksOff } from "./review.js";
import { Source } from "./source.js";

const UNSPACED_LANGUAGES = setOf("ja zh cmn yue wuu lzh");

export class Line {
  /**
   * @param {string} text
   * @param {import("./modelfile.js").Info} info
   */
  constructor(text, info) {
    this.text = text;
    this.info = info;
    this.capitals = inCapitals(text);
    this.source = new Source(this.capitals ? respell(text.trim(), info) : text.trim(), info);
    this.sentences = hasLetter(text) ? this.source.sentences() : [];
    this.wasRecut = false;
    if (info.splitTokens) {
      this.sentences = this.sentences.flatMap((sentence) => this.source.recut(sentence, info.splitTokens));
    }
  }

  /** Returns the sentences that need a search. A model would invent words for one that has no letter. */
  waiting() {
    return this.sentences.filter(({ ids, text, best }) => ids.length > 0 && hasLetter(text) && best.ids.length === 0);
  }

  /** Cuts each sentence whose translation breaks off into shorter ones. */
  recut() {
    this.sentences = this.sentences.flatMap((sentence) => {
      if (!breaksOff(sentence, sentence.best, this.info)) return [sentence];
      this.wasRecut = true;
      return this.source.recut(sentence, LONG_SENTENCE);
    });
  }

  /** Keeps the white space around the line, and copies a line without letters. */
  translation() {
    const { text, info, sentences } = this;
    if (sentences.length === 0) return text.trim() ? text : "";
    const drafts = sentences.map((sentence) => bestDraft(sentence, info));
    const hasGap = sentences.some(({ ids, best }) => best.ids.length === 0 || [...ids, ...best.ids].includes(UNKNOWN));
    if (this.wasRecut || this.capitals || hasGap) {
      joinClauses(drafts, info);
      for (const draft of drafts) mend(draft, info);
    }
    const space = UNSPACED_LANGUAGES.has(info.targetLang) ? "" : " ";
    const joined = drafts.map((draft) => draft.text).join(space);
    const translated = (this.capitals ? toCapitals(joined, info.targetLang) : joined).replaceAll(GAP, "<unk>");
    return text.slice(0, text.length - text.trimStart().length) + translated + text.slice(text.trimEnd().length);
  }
}
