// What the page keeps. A text stays in its tab and goes when that closes; a glossary stays. The API key is not kept.

/** @typedef {"sessionStorage" | "localStorage"} Place */

/**
 * @param {string} name
 * @param {unknown} value
 * @param {Place} place
 */
export function store(name, value, place = "sessionStorage") {
  try {
    window[place].setItem(`nmtx ${name}`, JSON.stringify(value));
  } catch {
    // The browser forbids storage, or the value is too long for it.
  }
}

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @param {Place} place
 * @returns {T}
 */
export function stored(name, fallback, place = "sessionStorage") {
  try {
    return JSON.parse(window[place].getItem(`nmtx ${name}`) ?? "");
  } catch {
    return fallback;
  }
}
