// Finding and making elements. What a user or the model wrote enters the page only as text nodes.

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Returns an element that has a value: an input, a text area or a list. */
export const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} content
 */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 */
export const button = (text, onclick) => Object.assign(element("button", text), { onclick });

/**
 * Replaces the content of an element. Spreading a long list into arguments would overflow the stack.
 * @param {Element} parent
 * @param {(string | Node)[]} content
 */
export function fill(parent, content) {
  const parts = document.createDocumentFragment();
  content.forEach((part) => parts.append(part));
  parent.replaceChildren(parts);
}

/**
 * Lets a button open the browser's dialog for files.
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(file: File) => unknown} take
 */
export function onPick(buttonId, inputId, take) {
  const input = field(inputId);
  byId(buttonId).onclick = () => input.click();
  input.onchange = () => {
    [...(input.files ?? [])].forEach(take);
    input.value = ""; // so that the same file can be picked again
  };
}

/** Shows an error, or with no argument takes it away. */
export function showError(/** @type {unknown} */ error = undefined) {
  byId("error").textContent = error instanceof Error ? error.message : "";
}

export function showStatus(/** @type {string} */ text) {
  byId("status").textContent = text;
}
