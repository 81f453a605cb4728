// The page of nmtx serve. What a user or the model wrote enters it only as text nodes.

/** @typedef {{code: string, name: string, targets: string[]}} Language */
/** @typedef {{text: string, start: number, end: number}} Verb Its positions count code points. */
/** @typedef {{verbs: Verb[], tenses: string[]}} Verbs */
/** @typedef {{translatedText: string, alternatives?: string[], flags?: string[]}} Translation */

const TYPING_PAUSE_MS = 300;
const ALTERNATIVES = 3;

/** @type {Record<string, string>} */
const WARNINGS = {
  number: "A number of the text is missing.",
  repetition: "The translation repeats itself.",
  short: "The translation is short, and may leave something out.",
  long: "The translation is far longer than the text.",
  unknown: "The model does not know a word or a letter.",
  placeholder: "A tag, a link or a placeholder may be in the wrong place.",
  term: "A term of the glossary was forced in; check the words around it.",
  tense: "The translation lacks a tense that you chose.",
};

/** @type {Record<string, string>} The tenses whose names are more than their codes with spaces. */
const TENSE_NAMES = {
  "": "automatic",
  present: "présent",
  passe_compose: "passé composé",
  passe_simple: "passé simple",
  passe_recent: "passé récent",
  plus_que_parfait: "plus-que-parfait",
  passe_anterieur: "passé antérieur",
  futur_anterieur: "futur antérieur",
  conditionnel_passe: "conditionnel passé",
  imperatif: "impératif",
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const source = /** @type {HTMLTextAreaElement} */ (byId("source"));
const pair = /** @type {HTMLSelectElement} */ (byId("pair"));
const key = /** @type {HTMLInputElement} */ (byId("key"));

/** @type {Map<number, string>} The tenses that the user has chosen, by the verb's position in chosenIn. */
let chosen = new Map();
let chosenIn = "";
let underWay = new AbortController();
let typingTimer = 0;

/**
 * Calls a route of this server, with POST if there are fields.
 * @param {string} route
 * @param {object} [fields]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function call(route, fields, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(route, fields && { ...post, signal }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const reply = await response.json().catch(() => ({ error: `The server answers with status ${response.status}.` }));
  if (reply.error) {
    throw new Error(reply.error);
  }
  return reply;
}

/**
 * @param {string} tag
 * @param {string} text
 */
function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/**
 * @param {Translation} translation
 * @param {unknown} [error]
 */
function showResult({ translatedText, alternatives = [], flags = [] }, error) {
  byId("translation").textContent = translatedText;
  byId("error").textContent = error instanceof Error ? error.message : "";
  byId("warnings").replaceChildren(...flags.map((flag) => element("li", WARNINGS[flag] ?? flag)));
  byId("alternatives").replaceChildren(...alternatives.map((text) => element("li", text)));
  byId("others").hidden = alternatives.length === 0;
  byId("result").ariaBusy = "false";
}

/**
 * Shows the text again, with a button for each verb.
 * @param {string} text
 * @param {Verbs} found
 */
function showVerbs(text, { verbs, tenses }) {
  const characters = [...text];
  const parts = document.createDocumentFragment();
  let position = 0;
  for (const verb of verbs) {
    const button = element("button", verb.text);
    labelVerb(button, verb);
    button.onclick = () => openMenu(button, verb, tenses);
    parts.append(characters.slice(position, verb.start).join(""), button);
    position = verb.end;
  }
  parts.append(characters.slice(position).join(""));
  byId("verbs").replaceChildren(parts);
  byId("tenses").hidden = verbs.length === 0;
  closeMenu();
}

/**
 * @param {HTMLElement} button
 * @param {Verb} verb
 */
function labelVerb(button, verb) {
  const tense = chosen.get(verb.start);
  if (tense) {
    button.dataset.tense = TENSE_NAMES[tense] ?? tense;
  } else {
    delete button.dataset.tense;
  }
}

function closeMenu() {
  byId("menu").hidden = true;
  for (const button of byId("verbs").children) {
    button.ariaExpanded = "false";
  }
}

/**
 * Offers the tenses for one verb.
 * @param {HTMLElement} button
 * @param {Verb} verb
 * @param {string[]} tenses
 */
function openMenu(button, verb, tenses) {
  const wasOpen = button.ariaExpanded === "true";
  closeMenu();
  if (wasOpen) {
    return;
  }
  const choices = ["", ...tenses].map((tense) => {
    const choice = element("button", TENSE_NAMES[tense] ?? tense);
    choice.ariaPressed = String(tense === (chosen.get(verb.start) ?? ""));
    choice.onclick = () => {
      if (tense) {
        chosen.set(verb.start, tense);
      } else {
        chosen.delete(verb.start);
      }
      labelVerb(button, verb);
      closeMenu();
      button.focus();
      void translate({ findVerbs: false });
    };
    return choice;
  });
  button.ariaExpanded = "true";
  byId("menu").replaceChildren(...choices);
  byId("menu").hidden = false;
  choices[0].focus();
}

/**
 * Keeps the tenses of the verbs that an edit has left alone, at their new positions.
 * @param {string} text
 * @param {Verb[]} verbs
 */
function carryChoices(text, verbs) {
  const [before, after] = [[...chosenIn], [...text]];
  const kept = new Map();
  const shift = after.length - before.length;
  for (const [start, tense] of chosen) {
    const sameStart = (/** @type {Verb} */ verb) =>
      verb.start === start && before.slice(0, verb.end).join("") === after.slice(0, verb.end).join("");
    const sameEnd = (/** @type {Verb} */ verb) =>
      verb.start === start + shift && before.slice(start).join("") === after.slice(verb.start).join("");
    const verb = verbs.find(sameStart) ?? verbs.find(sameEnd);
    if (verb) {
      kept.set(verb.start, tense);
    }
  }
  chosen = kept;
  chosenIn = text;
}

/**
 * Translates the text, in place of any request under way.
 * @param {{findVerbs: boolean}} options
 */
async function translate({ findVerbs }) {
  underWay.abort();
  underWay = new AbortController();
  const { signal } = underWay;
  const text = source.value.replace(/^\uFEFF+/, "");
  const [from, to] = pair.value.split(" ");
  source.lang = from;
  byId("translation").lang = to;
  byId("alternatives").lang = to;
  const fields = { q: text, source: from, target: to, api_key: key.value };
  const isBlank = text.trim() === "";
  byId("result").ariaBusy = "true";
  try {
    if (findVerbs || text !== chosenIn) {
      /** @type {Verbs} */
      const found = isBlank ? { verbs: [], tenses: [] } : await call("verbs", fields, signal);
      carryChoices(text, found.verbs);
      showVerbs(text, found);
    }
    const extras = { alternatives: ALTERNATIVES, verb_tenses: Object.fromEntries(chosen) };
    showResult(isBlank ? { translatedText: "" } : await call("translate", { ...fields, ...extras }, signal));
  } catch (error) {
    if (!signal.aborted) {
      showResult({ translatedText: "" }, error);
    }
  }
}

function translateAfterPause() {
  window.clearTimeout(typingTimer);
  typingTimer = window.setTimeout(() => translate({ findVerbs: true }), TYPING_PAUSE_MS);
}

async function start() {
  /** @type {[Language[], {keyRequired: boolean}]} */
  const [languages, settings] = await Promise.all([call("languages"), call("frontend/settings")]);
  const names = new Map(languages.map((language) => [language.code, language.name]));
  for (const { code, name, targets } of languages) {
    pair.append(...targets.map((target) => new Option(`${name} → ${names.get(target)}`, `${code} ${target}`)));
  }
  key.hidden = !settings.keyRequired;
  source.oninput = translateAfterPause;
  key.oninput = translateAfterPause;
  pair.onchange = () => translate({ findVerbs: true });
  await translate({ findVerbs: true });
}

start().catch((error) => showResult({ translatedText: "" }, error));
