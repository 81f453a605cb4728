// The page of nmtx serve. This module starts the others, and tells the text when a setting changes.

import { setUpAlternatives } from "./alternatives.js";
import { call } from "./api.js";
import { byId, showError } from "./dom.js";
import { setUpFiles } from "./files.js";
import { loadGlossary, setUpGlossary } from "./glossary.js";
import { setUpLanguages, swapLanguages } from "./languages.js";
import { setUpResult } from "./result.js";
import { setUpText, swapTexts, translate, translateAfterPause } from "./text.js";

/** @typedef {import("./languages.js").Language} Language */
/**
 * @typedef {object} Settings
 * @property {boolean} keyRequired
 * @property {{source: Language, target: Language}} language
 * @property {string[]} supportedFilesFormat
 * @property {number} maxFileBytes
 */

function onLanguages() {
  loadGlossary();
  translateAfterPause();
}

function swap() {
  try {
    swapLanguages();
    swapTexts();
    onLanguages();
  } catch (error) {
    showError(error);
  }
}

async function start() {
  setUpText();
  setUpResult();
  setUpAlternatives();
  /** @type {[Language[], Settings]} */
  const [languages, settings] = await Promise.all([call("languages"), call("frontend/settings")]);
  const { source, target } = settings.language;
  setUpLanguages(languages, { source: source.code, target: target.code }, onLanguages);
  setUpGlossary(translateAfterPause);
  setUpFiles(settings);
  byId("swap").onclick = swap;
  byId("key").hidden = !settings.keyRequired;
  byId("key").oninput = translateAfterPause;
  await translate();
}

start().catch(showError);
