// The box under a sentence, which offers its other translations.

import { call } from "./api.js";
import { button, byId, element, fill } from "./dom.js";
import { verbTenses } from "./tenses.js";
import { explainFlags } from "./wording.js";

/** @typedef {import("./result.js").Shown} Shown */

const ALTERNATIVES = 4;

/** @type {Record<string, string>} */
const ORIGINS = { memory: "From the translation memory.", fitted: "Adapted from the translation memory." };

const box = byId("others");
/** @type {Shown | undefined} */
let open;
let underWay = new AbortController();

export function closeAlternatives() {
  const sentence = open;
  open = undefined;
  underWay.abort();
  if (sentence) {
    sentence.span.ariaExpanded = "false";
    if (box.contains(document.activeElement)) {
      sentence.span.focus();
    }
  }
  box.hidden = true;
}

/**
 * @param {Shown} sentence
 * @param {Record<string, unknown>} fields The languages and the other choices with which it was translated.
 * @param {(text: string) => void} onChoice
 */
export async function toggleAlternatives(sentence, fields, onChoice) {
  const wasOpen = open === sentence;
  closeAlternatives();
  if (wasOpen) {
    return;
  }
  const { span, source, flags = [], origin = "" } = sentence;
  open = sentence;
  underWay = new AbortController();
  const { signal } = underWay;
  const optionFor = (/** @type {string} */ text) => {
    const option = button(text, () => {
      closeAlternatives();
      onChoice(text);
    });
    return Object.assign(option, { ariaPressed: String(text === span.textContent) });
  };
  const own = [...new Set([sentence.text, span.textContent])];
  const [options, note] = [own.map(optionFor), element("p", "Looking for alternatives…")];
  byId("original").textContent = source;
  byId("verdict").textContent =
    `${ORIGINS[origin] ?? `Confidence: ${Math.round(100 * sentence.confidence)}%.`} ${explainFlags(flags)}`;
  fill(byId("alternatives"), [...options, note]);
  box.style.top = `${span.offsetTop + span.offsetHeight + 4}px`;
  box.hidden = false;
  span.ariaExpanded = "true";
  options[options.length - 1].focus();
  try {
    const extras = { q: source, alternatives: ALTERNATIVES, verb_tenses: verbTenses(sentence.start, sentence.end) };
    /** @type {{alternatives: string[]}} */
    const reply = await call("translate", { ...fields, ...extras }, { signal, onRetry: (text) => fill(note, [text]) });
    const more = reply.alternatives.filter((text) => !own.includes(text));
    note.replaceWith(...(more.length + own.length > 1 ? more.map(optionFor) : [element("p", "There is no other.")]));
    box.scrollIntoView({ block: "nearest" });
  } catch (error) {
    note.textContent = error instanceof Error ? error.message : "";
  }
}

export function setUpAlternatives() {
  /** @param {Event} event */
  const closeIfOutside = ({ target }) => {
    if (target instanceof Node && !box.contains(target) && target !== open?.span) {
      closeAlternatives();
    }
  };
  document.addEventListener("pointerdown", closeIfOutside);
  document.addEventListener("focusin", closeIfOutside);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeAlternatives());
}
