// The letters that French spelling has at a gap, as in internal/guard/mend/french.go.

import { byteLength, startsSentence } from "./letters.js";

/** @type {[RegExp, string][]} Each matches a word in lower case, with _ for the gap. The first that matches holds. */
const RULES = [
  [/(^|[^aoué]|cho)_u|^_(il|cum|soph|strog|d[èéi]|no)|^f_t|^c_l[ai]|^ph_nix/, "œ"],
  [/^(cur+iculum)?vit_$|^_quo$|^n_vus|^c_cum/, "æ"],
  [/gu_s?$|[ao]_l(s|le|les)?$|^cano_s?$|^citro_n|^sa_ns$/, "ë"],
  [/[aeoué]_([^aeiouyéè]|$)|a_(eu|en|a|è)/, "ï"],
  [/^_t(re|res|es)$/, "ê"],
  [/^_l(e|ot)s?$/, "î"],
  [/^_a$/, "ç"],
  [/^_(g[eé]e?|me|ne)s?$/, "â"],
  [/^_(ve|res?)$/, "è"],
  [/^_te[rz]?$/, "ô"],
];

/**
 * Returns "" if no rule tells it.
 * @param {import("./mend.js").Gap} gap
 */
export function frenchLetter({ before, left, right, after }) {
  const rest = left + right;
  if (!rest) {
    // A quotation, or what follows a colon, may start with a capital too.
    const starts = startsSentence(before) || /[:«"“]$/.test(before.trimEnd());
    return starts && after.startsWith(" ") ? "À" : "";
  }
  const letter = RULES.find(([spelling]) => spelling.test(`${left}_${right}`.toLowerCase()))?.[1] ?? "";
  const inCapitals = byteLength(rest) > 1 && !/\p{Ll}/u.test(rest);
  // Only œ and æ are missing in lower case at the start of a word.
  const startsWithCapital = !left && (startsSentence(before) || !"œæ".includes(letter));
  return inCapitals || startsWithCapital ? letter.toUpperCase() : letter;
}
