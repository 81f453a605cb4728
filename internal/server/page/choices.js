// The tenses that the user has chosen, which follow their verbs through edits of the text.

import { store, stored } from "./storage.js";

/** @typedef {{tense: string, length: number}} Choice A verb's tense, or "" for automatic, and its length in UTF-16. */
/** @typedef {Map<Choice, number>} Choices The UTF-16 offset of each choice's verb in a text. */

const REMEMBERED_TEXTS = 200;

/** @type {Choices} The choices in the text chosenIn. */
let chosen = new Map(stored("tenses", []));
let chosenIn = stored("text", "");
/** @type {Map<string, Choices>} The choices of recent texts, the newest last, which an undo brings back. */
const earlierChoices = new Map();

/** Keeps the text and its choices for a reload. */
export function saveText() {
  store("text", chosenIn);
  store("tenses", [...chosen]);
}

export const savedText = () => chosenIn;

const choiceAt = (/** @type {number} */ offset) => [...chosen].find(([, start]) => start === offset)?.[0];

/** Returns the tense of the verb at a UTF-16 offset, or "" for automatic. */
export const tenseAt = (/** @type {number} */ offset) => choiceAt(offset)?.tense ?? "";

/**
 * @param {number} offset
 * @param {number} length
 * @param {string} tense
 */
export function chooseTense(offset, length, tense) {
  chosen.set(Object.assign(choiceAt(offset) ?? { length }, { tense }), offset);
}

/**
 * Moves the choices to their verbs' new offsets after one edit, and drops those whose verb the edit has changed.
 * @param {string} after The new text.
 * @param {number} caret
 * @param {boolean} isUndo The edit is an undo or a redo, which also brings back the choices of that text.
 */
export function followEdit(after, caret, isUndo) {
  const before = chosenIn;
  const growth = after.length - before.length;
  // Where text repeats, only the caret tells which copy is new: it stands at the end of what was inserted.
  const longestPrefix = Math.min(before.length, after.length, caret - Math.max(growth, 0));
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
