// The page of nmtx serve. What a user or the model wrote enters it only as text nodes.

/** @typedef {{code: string, name: string, targets: string[]}} Language */
/** @typedef {{text: string, start: number, end: number}} Verb Its positions count code points. */
/** @typedef {{verbs: Verb[], tenses: string[]}} Verbs */
/** @typedef {{translatedText: string, alternatives?: string[], flags?: string[], confidence?: number}} Translation */
/** @typedef {{tense: string, length: number}} Choice A verb's tense, or "" for automatic, and its length in UTF-16. */
/** @typedef {Map<Choice, number>} Choices The UTF-16 offset of each choice's verb in a text. */

const TYPING_PAUSE_MS = 300;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;
const ALTERNATIVES = 3;
/** Alternatives cost a wider search, and nobody compares whole versions of a text that is longer than this. */
const LONGEST_WITH_ALTERNATIVES = 500;
const REMEMBERED_TEXTS = 200;

/** @type {Record<number, string>} The statuses after which a request is sent again. 0 is no answer at all. */
const PASSING_FAULTS = {
  0: "The server does not answer.",
  408: "The connection is slow.",
  429: "The server is busy.",
  502: "The server does not answer.",
  503: "The server is restarting.",
};

/** @type {Record<number, string>} */
const ERRORS = {
  413: "The text is too long for this server. Translate it in parts.",
  504: "The translation took too long. Translate the text in parts.",
};

/** @type {Record<string, string>} */
const WARNINGS = {
  number: "A number of the text is missing.",
  repetition: "The translation repeats itself.",
  short: "The translation is short, and may leave something out.",
  long: "The translation is far longer than the text.",
  unknown: "The model does not know a word or a letter.",
  placeholder: "A tag, a link or a placeholder may be in the wrong place.",
  invented: "The model's output did not fit a sentence, so that sentence is left as you wrote it.",
  untranslated: "A part of the text is left in its own language.",
  omission: "The translation leaves out a part of the text.",
  unsure: "The model is unsure of this translation.",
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
const from = /** @type {HTMLSelectElement} */ (byId("from"));
const to = /** @type {HTMLSelectElement} */ (byId("to"));
const key = /** @type {HTMLInputElement} */ (byId("key"));

/** @type {Choices} The tenses that the user has chosen, in the text chosenIn. */
let chosen = new Map();
let chosenIn = "";
/** @type {Map<string, Choices>} The choices of recent texts, the newest last, which an undo brings back. */
const earlierChoices = new Map();
/** @type {Verb[] | undefined} The verbs of the current text, once the server has found them. */
let currentVerbs;
let underWay = new AbortController();
let typingTimer = 0;

/**
 * Says what went wrong in words for a person, where the API's own are for a programmer.
 * @param {number} status
 * @param {string} [message]
 */
function explain(status, message = `The server answers with status ${status}.`) {
  if (/needs an API key|Invalid API key/.test(message)) {
    return key.value ? "That API key is wrong." : "This server needs an API key. Enter it at the top of the page.";
  }
  const cause = message.replace(/^Invalid request: /, "");
  return ERRORS[status] ?? cause.charAt(0).toUpperCase() + cause.slice(1);
}

/**
 * Calls a route of this server, with POST if there are fields. It tries again while the server is down or busy.
 * @param {string} route
 * @param {object} [fields]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function call(route, fields, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    const response = await fetch(route, fields && { ...post, signal }).catch(() => undefined);
    const reply = await response?.json().catch(() => undefined);
    signal?.throwIfAborted();
    if (response?.ok && reply) {
      return reply;
    }
    const status = response && !response.ok ? response.status : 0;
    if (!PASSING_FAULTS[status]) {
      throw new Error(explain(status, reply?.error));
    }
    byId("status").textContent = `${PASSING_FAULTS[status]} Trying again…`;
    await new Promise((resume) => window.setTimeout(resume, pause));
  }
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
function showResult({ translatedText, alternatives = [], flags = [], confidence }, error) {
  byId("translation").textContent = translatedText;
  byId("confidence").textContent = confidence === undefined ? "" : `Confidence: ${Math.round(100 * confidence)}%`;
  byId("error").textContent = error instanceof Error ? error.message : "";
  byId("status").textContent = "";
  byId("warnings").replaceChildren(...flags.map((flag) => element("li", WARNINGS[flag] ?? flag)));
  byId("alternatives").replaceChildren(...alternatives.map((text) => element("li", text)));
  byId("others").hidden = alternatives.length === 0;
  byId("result").ariaBusy = "false";
}

/** Marks the translation as out of date, and stops the request that would replace it. */
function invalidate() {
  window.clearTimeout(typingTimer);
  underWay.abort();
  underWay = new AbortController();
  byId("result").ariaBusy = "true";
  byId("error").textContent = "";
  byId("status").textContent = "Translating…";
}

/**
 * Returns the choice that was made for the verb at a UTF-16 offset, if there is one.
 * @param {number} offset
 */
const choiceAt = (offset) => [...chosen].find(([, start]) => start === offset)?.[0];

/**
 * Returns the UTF-16 offset of each verb of the current text.
 * @param {Verb[]} verbs
 */
function offsetsOf(verbs) {
  const offsets = [0];
  for (const character of verbs.length > 0 ? chosenIn : "") {
    offsets.push(offsets[offsets.length - 1] + character.length);
  }
  return verbs.map((verb) => offsets[verb.start]);
}

/**
 * Shows the text again, with a button for each verb.
 * @param {Verbs} found
 */
function showVerbs({ verbs, tenses }) {
  const parts = document.createDocumentFragment();
  let position = 0;
  for (const [i, offset] of offsetsOf(verbs).entries()) {
    const button = element("button", verbs[i].text);
    labelVerb(button, offset);
    button.onclick = () => openMenu(button, offset, tenses);
    parts.append(chosenIn.slice(position, offset), button);
    position = offset + verbs[i].text.length;
  }
  parts.append(chosenIn.slice(position));
  byId("verbs").replaceChildren(parts);
  byId("tenses").hidden = verbs.length === 0;
  byId("tenses").inert = false;
  closeMenu();
}

/**
 * @param {HTMLElement} button
 * @param {number} offset
 */
function labelVerb(button, offset) {
  const tense = choiceAt(offset)?.tense;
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
 * @param {number} offset
 * @param {string[]} tenses
 */
function openMenu(button, offset, tenses) {
  const wasOpen = button.ariaExpanded === "true";
  closeMenu();
  if (wasOpen) {
    return;
  }
  const choice = choiceAt(offset) ?? { tense: "", length: button.textContent.length };
  const options = ["", ...tenses].map((tense) => {
    const option = element("button", TENSE_NAMES[tense] ?? tense);
    option.ariaPressed = String(tense === choice.tense);
    option.onclick = () => {
      choice.tense = tense;
      chosen.set(choice, offset);
      labelVerb(button, offset);
      closeMenu();
      button.focus();
      void translate();
    };
    return option;
  });
  button.ariaExpanded = "true";
  byId("menu").replaceChildren(...options);
  byId("menu").hidden = false;
  options[0].focus();
}

/**
 * Moves the choices to their verbs' new offsets after one edit, and drops those whose verb the edit has changed.
 * @param {boolean} isUndo The edit is an undo or a redo, which also brings back the choices of that text.
 */
function followEdit(isUndo) {
  const [before, after] = [chosenIn, source.value];
  const growth = after.length - before.length;
  // Where text repeats, only the caret tells which copy is new: it stands at the end of what was inserted.
  const longestPrefix = Math.min(before.length, after.length, source.selectionEnd - Math.max(growth, 0));
  let start = 0;
  while (start < longestPrefix && before[start] === after[start]) {
    start++;
  }
  let end = before.length; // the edit has replaced before.slice(start, end)
  while (end > start && end + growth > start && before[end - 1] === after[end + growth - 1]) {
    end--;
  }
  /** @type {Choices} */
  const moved = new Map();
  for (const [choice, offset] of chosen) {
    if (offset >= end || offset + choice.length <= start) {
      moved.set(choice, offset >= end ? offset + growth : offset);
    }
  }
  if (chosen.size > 0) {
    earlierChoices.delete(before);
    earlierChoices.set(before, chosen);
  }
  if (earlierChoices.size > REMEMBERED_TEXTS) {
    earlierChoices.delete([...earlierChoices.keys()][0]);
  }
  chosen = new Map([...moved, ...((isUndo && earlierChoices.get(after)) || [])]);
  chosenIn = after;
}

/** Keeps the text and the choices for a reload. They stay in this tab, and go when it closes. The key is not kept. */
function save() {
  try {
    sessionStorage.nmtx = JSON.stringify({ text: chosenIn, from: from.value, to: to.value, chosen: [...chosen] });
  } catch {
    // The browser forbids storage, or the text is too long for it.
  }
}

/** @returns {{text?: string, from?: string, to?: string, chosen?: [Choice, number][]}} */
function saved() {
  try {
    return JSON.parse(sessionStorage.nmtx);
  } catch {
    return {};
  }
}

/** Translates the text, in place of any request under way. */
async function translate() {
  invalidate();
  save();
  const { signal } = underWay;
  source.lang = from.value;
  byId("translation").lang = to.value;
  byId("alternatives").lang = to.value;
  // The server drops a byte-order mark, which would shift the positions of the verbs.
  const q = chosenIn.replace(/^\uFEFF/, " ");
  const fields = { q, source: from.value, target: to.value, paragraphs: true, api_key: key.value };
  const isBlank = q.trim() === "";
  try {
    if (!currentVerbs) {
      /** @type {Verbs} */
      const found = isBlank ? { verbs: [], tenses: [] } : await call("verbs", fields, signal);
      currentVerbs = found.verbs;
      showVerbs(found);
    }
    const offsets = offsetsOf(currentVerbs);
    const tenses = currentVerbs.map((verb, i) => [verb.start, choiceAt(offsets[i])?.tense]);
    const extras = {
      alternatives: q.length <= LONGEST_WITH_ALTERNATIVES ? ALTERNATIVES : 0,
      verb_tenses: Object.fromEntries(tenses.filter(([, tense]) => tense)),
    };
    showResult(isBlank ? { translatedText: "" } : await call("translate", { ...fields, ...extras }, signal));
  } catch (error) {
    if (!signal.aborted) {
      showResult({ translatedText: "" }, error);
    }
  }
}

/** Translates a changed text, or with other languages or another key, once the user pauses. */
function translateAfterPause() {
  invalidate();
  currentVerbs = undefined;
  byId("tenses").inert = true;
  typingTimer = window.setTimeout(translate, TYPING_PAUSE_MS);
}

/**
 * Fills a list with languages, and selects the wanted one if it is among them.
 * @param {HTMLSelectElement} list
 * @param {Language[]} languages
 * @param {string} [wanted]
 */
function offer(list, languages, wanted) {
  const sorted = [...languages].sort((a, b) => a.name.localeCompare(b.name));
  list.replaceChildren(...sorted.map(({ name, code }) => new Option(name, code, false, code === wanted)));
}

async function start() {
  const earlier = saved();
  source.value = earlier.text ?? source.value;
  chosenIn = source.value;
  chosen = new Map(earlier.chosen);
  source.oninput = (event) => {
    followEdit(event instanceof InputEvent && event.inputType.startsWith("history"));
    if (from.value) {
      translateAfterPause();
    }
  };
  window.addEventListener("pagehide", save);

  /** @type {[Language[], {keyRequired: boolean, language: {source: Language, target: Language}}]} */
  const [languages, settings] = await Promise.all([call("languages"), call("frontend/settings")]);
  const offerTargets = (/** @type {string} */ wanted) => {
    const targets = languages.find(({ code }) => code === from.value)?.targets ?? [];
    offer(to, languages.filter(({ code }) => targets.includes(code)), wanted);
  };
  offer(from, languages.filter(({ targets }) => targets.length > 0), earlier.from || settings.language.source.code);
  offerTargets(earlier.to || settings.language.target.code);
  key.hidden = !settings.keyRequired;
  key.oninput = translateAfterPause;
  to.onchange = translateAfterPause;
  from.onchange = () => {
    offerTargets(to.value);
    translateAfterPause();
  };
  await translate();
}

start().catch((error) => showResult({ translatedText: "" }, error));
