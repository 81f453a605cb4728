// The two lists of languages, and the form of address where their model has one.

import { byId, field } from "./dom.js";
import { store, stored } from "./storage.js";

/** @typedef {{code: string, name: string, targets: string[], formalityTargets?: string[]}} Language */
/** @typedef {{source: string, target: string}} Pair */

export const AUTO = "auto";
const DETECT = "Detect";

/** @type {Language[]} */
let languages = [];
/** The language that the server has found in the current text, if the source is left to it. */
let detected = "";

/** @returns {Pair} */
export const pair = () => ({ source: field("from").value, target: field("to").value });

/** Returns the code of the text's language, or "" if that is not known yet. */
export const sourceLanguage = () => (pair().source === AUTO ? detected : pair().source);

const find = (/** @type {string} */ code) => languages.find((language) => language.code === code);

/** Returns "formal", "informal", or "" if the user or the model has no choice. */
export const formality = () => (byId("formality").hidden ? "" : field("formality").value);

const canSwap = () => find(pair().target)?.targets.includes(sourceLanguage()) ?? false;

/**
 * Fills a list with languages, and selects the wanted one if it is among them.
 * @param {string} id
 * @param {{code: string, name: string}[]} offered
 * @param {string} wanted
 */
function offer(id, offered, wanted) {
  byId(id).replaceChildren(...offered.map(({ name, code }) => new Option(name, code, false, code === wanted)));
}

/** Selects a pair, or the nearest one that the server has. */
function select(/** @type {Pair} */ { source, target }) {
  const sources = languages.filter(({ targets }) => targets.length > 0);
  offer("from", sources.length > 1 ? [{ code: AUTO, name: DETECT }, ...sources] : sources, source);
  const possible = find(pair().source) ? [find(pair().source)] : sources;
  const reached = new Set(possible.flatMap((l) => l?.targets ?? []));
  offer("to", languages.filter(({ code }) => reached.has(code)), target);
  byId("formality").hidden = !possible.some((l) => l?.formalityTargets?.includes(pair().target));
  store("languages", pair());
  showDetected("");
}

/** Names the detected language in the list, or with "" takes the name away. */
export function showDetected(/** @type {string} */ code) {
  detected = code;
  const option = byId("from").querySelector(`[value="${AUTO}"]`);
  if (option) {
    option.textContent = code ? `${find(code)?.name ?? code} (detected)` : DETECT;
  }
  byId("swap").ariaDisabled = String(!canSwap());
}

/** Swaps the languages, or throws an error that says why it cannot. */
export function swapLanguages() {
  const [source, target] = [sourceLanguage(), pair().target];
  if (!source) {
    throw new Error("Choose the text's language first.");
  }
  if (!canSwap()) {
    throw new Error(`This server has no model from ${find(target)?.name} to ${find(source)?.name}.`);
  }
  select({ source: target, target: source });
}

/**
 * @param {Language[]} served
 * @param {Pair} usual
 * @param {() => void} onChange
 */
export function setUpLanguages(served, usual, onChange) {
  languages = served.toSorted((a, b) => a.name.localeCompare(b.name));
  select(stored("languages", usual));
  byId("from").onchange = byId("to").onchange = () => {
    select(pair());
    onChange();
  };
  field("formality").value = stored("formality", "");
  byId("formality").onchange = () => {
    store("formality", field("formality").value);
    onChange();
  };
}
