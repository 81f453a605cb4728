// The translation, sentence by sentence, with the list of those to check and the button that copies it.

import { closeAlternatives, toggleAlternatives } from "./alternatives.js";
import { button, byId, element, fill, showError } from "./dom.js";
import { store, stored } from "./storage.js";
import { explainFlags } from "./wording.js";

/**
 * @typedef {object} Sentence What the server says of a sentence.
 * @property {number} start Its ends in the source text count code points.
 * @property {number} end
 * @property {string} text
 * @property {string} after
 * @property {number} confidence
 * @property {string[]} [flags]
 * @property {string} [origin]
 */
/** @typedef {Sentence & {source: string, key: string, span: HTMLElement}} Shown */

const REMEMBERED_CHOICES = 1000;
const COPIED_MS = 1500;

/** @type {Map<string, string>} The alternatives that the user has chosen, by the keys of their sentences. */
const chosen = new Map(stored("alternatives", []));
/** @type {Shown[]} */
let shown = [];
/** @type {Record<string, unknown>} */
let shownFields = {};

export const isCurrent = () => byId("result").ariaBusy === "false";

export const translationText = () => byId("translation").textContent;

export function markOutdated() {
  closeAlternatives();
  byId("result").ariaBusy = "true";
}

/**
 * @param {string} text
 * @param {Sentence[]} sentences
 * @param {Record<string, unknown>} fields The languages, the glossary and the form of address.
 */
export function showResult(text, sentences, fields) {
  const characters = [...text];
  /** @type {Map<string, number>} */
  const copies = new Map();
  shown = [];
  shownFields = fields;
  const parts = sentences.flatMap((sentence) => {
    if (sentence.text.trim() === "") {
      return [sentence.text + sentence.after];
    }
    const source = characters.slice(sentence.start, sentence.end).join("").replaceAll("\n", " ");
    // A choice holds while its sentence and the model's translation stay the same, wherever the sentence moves.
    const both = `${source}\n${sentence.text}`;
    copies.set(both, (copies.get(both) ?? 0) + 1);
    const key = `${both}\n${copies.get(both)}`;
    const span = element("span", chosen.get(key) ?? sentence.text);
    Object.assign(span, { role: "button", ariaHasPopup: "dialog", tabIndex: shown.length === 0 ? 0 : -1 });
    shown.push({ ...sentence, source, key, span });
    return [span, sentence.after];
  });
  fill(byId("translation"), parts);
  byId("result-bar").hidden = shown.length === 0;
  byId("result").ariaBusy = "false";
  showChecks();
}

/** Marks and lists the flagged sentences. One for which the user has chosen an alternative counts as checked. */
function showChecks() {
  const items = shown.flatMap((sentence) => {
    const { span, flags, key } = sentence;
    const isFlagged = span.classList.toggle("flagged", flags !== undefined && !chosen.has(key));
    const link = () => button(sentence.text, () => offerAlternatives(sentence));
    return isFlagged ? [element("li", link(), element("p", explainFlags(flags ?? [])))] : [];
  });
  fill(byId("checks"), items);
  byId("review").hidden = items.length === 0;
}

function offerAlternatives(/** @type {Shown} */ sentence) {
  if (!isCurrent()) {
    return;
  }
  void toggleAlternatives(sentence, shownFields, (text) => {
    sentence.span.textContent = text;
    chosen.delete(sentence.key);
    if (text !== sentence.text) {
      chosen.set(sentence.key, text);
    }
    store("alternatives", [...chosen].slice(-REMEMBERED_CHOICES));
    showChecks();
  });
}

/** The sentences are one stop of the Tab key. The arrow keys move among them. */
function onKey(/** @type {KeyboardEvent} */ event) {
  const at = shown.findIndex(({ span }) => span === event.target);
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (at >= 0 && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    offerAlternatives(shown[at]);
  } else if (at >= 0 && step && shown[at + step]) {
    event.preventDefault();
    shown.forEach(({ span }, i) => (span.tabIndex = i === at + step ? 0 : -1));
    shown[at + step].span.focus();
  }
}

async function copy() {
  try {
    await navigator.clipboard.writeText(translationText());
  } catch {
    // A page that comes over plain HTTP from another machine has no navigator.clipboard.
    document.oncopy = (event) => {
      event.clipboardData?.setData("text/plain", translationText());
      event.preventDefault();
    };
    window.getSelection()?.selectAllChildren(byId("translation"));
    const hasCopied = document.execCommand("copy");
    document.oncopy = null;
    if (!hasCopied) {
      showError(new Error("The browser forbids this page to copy. Copy the selected text yourself."));
      return;
    }
  }
  byId("copy").textContent = "Copied";
  window.setTimeout(() => (byId("copy").textContent = "Copy"), COPIED_MS);
}

export function setUpResult() {
  byId("copy").onclick = copy;
  byId("translation").onkeydown = onKey;
  byId("translation").onclick = ({ target }) => {
    const sentence = shown.find(({ span }) => span === target);
    if (sentence && window.getSelection()?.type !== "Range") { // a drag selects text, and opens nothing
      offerAlternatives(sentence);
    }
  };
}
