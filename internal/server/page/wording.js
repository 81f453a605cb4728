// The API's errors and flags, in words for a person.

/** @type {Record<string, string>} */
const FLAGS = {
  number: "A number may be wrong or missing.",
  repetition: "The translation repeats itself.",
  short: "The translation is short, and may leave something out.",
  long: "The translation is far longer than the text.",
  unknown: "The model does not know a word or a letter.",
  placeholder: "A tag, a link or a placeholder may be in the wrong place.",
  invented: "The model's output did not fit, so the sentence is left as you wrote it.",
  untranslated: "A part is left in its own language.",
  omission: "The translation leaves out a part.",
  unsure: "The model is unsure of this translation.",
  term: "A term of the glossary was forced in; check the words around it.",
  tense: "The translation lacks a tense that you chose.",
  formality: "The translation does not keep to the form of address that you chose.",
};

/** @type {Record<number, string>} */
const ERRORS = {
  404: "The server no longer has this file. Translate it again.",
  413: "This is too long for the server. Translate it in parts.",
  504: "The translation took too long. Translate it in parts.",
};

const asSentence = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");

export const explainFlags = (/** @type {string[]} */ flags) =>
  flags.map((flag) => (Object.hasOwn(FLAGS, flag) ? FLAGS[flag] : asSentence(flag))).join(" ");

/** Takes a list of flags with commas, or a reason that is in words already. */
export const explainReason = (/** @type {string} */ reason) =>
  explainFlags(/^\w+(?:, \w+)*$/.test(reason) ? reason.split(", ") : [reason]);

/**
 * @param {number} status
 * @param {string} [message] What the API says, which is for a programmer.
 */
export function explainError(status, message = `The server answers with status ${status}`) {
  if (/needs an API key/.test(message)) {
    return "This server needs an API key. Enter it at the top of the page.";
  }
  if (/Invalid API key/.test(message)) {
    return "That API key is wrong.";
  }
  const cause = message
    .replace(/^Invalid request: (file format not supported: )?/, "")
    .replace(/give source$/, "choose its language")
    .replace(/; to translate each line as it stands.*| with the field paragraphs$/, "");
  // A message that starts with the name of a file keeps its case.
  return ERRORS[status] ?? (/^\S+\.\w/.test(cause) ? cause : asSentence(cause));
}
