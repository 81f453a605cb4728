// The copy of the text with a button for each verb, and the menu of tenses.

import { chooseTense, tenseAt } from "./choices.js";
import { button, byId, fill } from "./dom.js";

/** @typedef {{text: string, start: number, end: number}} Verb Its positions count code points. */
/** @typedef {{verbs: Verb[], tenses: string[]}} Verbs */

/** @type {Record<string, string>} The tenses whose names are more than their codes. */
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

/** @type {{start: number, offset: number}[]} The place of each verb that is shown, in code points and in UTF-16. */
let places = [];

/**
 * Returns the field verb_tenses for a stretch of the text, whose ends count code points.
 * @param {number} from
 * @param {number} to
 */
export function verbTenses(from = 0, to = Infinity) {
  const inside = places.filter(({ start, offset }) => from <= start && start < to && tenseAt(offset));
  return Object.fromEntries(inside.map(({ start, offset }) => [start - from, tenseAt(offset)]));
}

/**
 * @param {string} text
 * @param {Verbs} found
 * @param {() => void} onChoice
 */
export function showVerbs(text, { verbs, tenses }, onChoice) {
  const offsets = [0];
  for (const character of verbs.length > 0 ? text : "") {
    offsets.push(offsets[offsets.length - 1] + character.length);
  }
  places = verbs.map(({ start }) => ({ start, offset: offsets[start] }));
  let position = 0;
  const parts = places.flatMap(({ offset }, i) => {
    const verb = button(verbs[i].text, () => openMenu(verb, offset, tenses, onChoice));
    labelVerb(verb, offset);
    const before = text.slice(position, offset);
    position = offset + verbs[i].text.length;
    return [before, verb];
  });
  fill(byId("verbs"), [...parts, text.slice(position)]);
  byId("tenses").hidden = verbs.length === 0;
  byId("tenses").inert = false;
  closeMenu();
}

/**
 * @param {HTMLElement} verb
 * @param {number} offset
 */
function labelVerb(verb, offset) {
  const tense = tenseAt(offset);
  if (tense) {
    verb.dataset.tense = TENSE_NAMES[tense] ?? tense;
  } else {
    delete verb.dataset.tense;
  }
}

function closeMenu() {
  byId("menu").hidden = true;
  for (const verb of byId("verbs").children) {
    verb.ariaExpanded = "false";
  }
}

/**
 * Offers the tenses for one verb.
 * @param {HTMLElement} verb
 * @param {number} offset
 * @param {string[]} tenses
 * @param {() => void} onChoice
 */
function openMenu(verb, offset, tenses, onChoice) {
  const wasOpen = verb.ariaExpanded === "true";
  closeMenu();
  if (wasOpen) {
    return;
  }
  const leave = () => {
    closeMenu();
    verb.focus();
  };
  const options = ["", ...tenses].map((tense) => {
    const option = button(TENSE_NAMES[tense] ?? tense, () => {
      chooseTense(offset, verb.textContent.length, tense);
      labelVerb(verb, offset);
      leave();
      onChoice();
    });
    option.ariaPressed = String(tense === tenseAt(offset));
    return option;
  });
  verb.ariaExpanded = "true";
  fill(byId("menu"), options);
  byId("menu").hidden = false;
  byId("menu").onkeydown = ({ key }) => void (key === "Escape" && leave());
  options[0].focus();
}
