// Translating the text as it is typed.

import { call } from "./api.js";
import { followEdit, savedText, saveText } from "./choices.js";
import { byId, field, showError, showStatus } from "./dom.js";
import { terms } from "./glossary.js";
import { formality, pair, showDetected, sourceLanguage } from "./languages.js";
import { isCurrent, markOutdated, showResult, translationText } from "./result.js";
import { showVerbs, verbTenses } from "./tenses.js";

/** @typedef {{sentences: import("./result.js").Sentence[], detectedLanguage?: {language: string}}} Reply */

const TYPING_PAUSE_MS = 300;

const source = field("source");
let hasVerbs = false; // whether the verbs that are shown are those of the current text
let underWay = new AbortController();
let typingTimer = 0;
/** The text that the last swap has replaced, and what it put in its place. */
let swapped = { from: "", to: "" };

/** Marks the translation as out of date, and stops the request that would replace it. */
function invalidate() {
  window.clearTimeout(typingTimer);
  underWay.abort();
  underWay = new AbortController();
  markOutdated();
  showError();
  showStatus("Translating…");
}

/** Translates the text, in place of any request under way. */
export async function translate() {
  invalidate();
  saveText();
  const { signal } = underWay;
  // The server drops a byte-order mark, which would shift the positions that it gives.
  const q = source.value.replace(/^\uFEFF/, " ");
  const isBlank = q.trim() === "";
  const fields = { q, ...pair(), paragraphs: true };
  try {
    const choices = { glossary: terms(), formality: formality() };
    if (!hasVerbs) {
      showVerbs(q, isBlank ? { verbs: [], tenses: [] } : await call("verbs", fields, { signal }), translate);
      hasVerbs = true;
    }
    const extras = { ...choices, sentences: true, verb_tenses: verbTenses() };
    /** @type {Reply} */
    const reply = isBlank ? { sentences: [] } : await call("translate", { ...fields, ...extras }, { signal });
    showDetected(reply.detectedLanguage?.language ?? "");
    source.lang = sourceLanguage();
    byId("translation").lang = byId("alternatives").lang = fields.target;
    showResult(q, reply.sentences, { source: sourceLanguage(), target: fields.target, ...choices });
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    showResult("", [], {});
    showError(error);
  }
  showStatus("");
}

/** Translates a changed text, or with other settings, once the user pauses. */
export function translateAfterPause() {
  if (!pair().source) {
    return; // the languages have not arrived, and the text is translated once they do
  }
  invalidate();
  hasVerbs = false;
  byId("tenses").inert = true;
  typingTimer = window.setTimeout(translate, TYPING_PAUSE_MS);
}

/** Puts the translation in place of the text, if it is current. A second swap brings the text back. */
export function swapTexts() {
  const translation = isCurrent() ? translationText() : "";
  const text = source.value === swapped.to ? swapped.from : translation || source.value;
  swapped = { from: source.value, to: text };
  source.value = text;
  followEdit(text, text.length, true);
}

export function setUpText() {
  source.value ||= savedText();
  followEdit(source.value, source.value.length, false);
  source.oninput = (event) => {
    const isUndo = event instanceof InputEvent && event.inputType.startsWith("history");
    followEdit(source.value, source.selectionEnd ?? 0, isUndo);
    translateAfterPause();
  };
  window.addEventListener("pagehide", saveText);
}
