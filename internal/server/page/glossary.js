// The glossary, of which each pair of languages has its own.

import { byId, field, onPick, showError } from "./dom.js";
import { pair } from "./languages.js";
import { store, stored } from "./storage.js";

/** What may stand between a term and its translation. A line is cut at the first of these that it has. */
const SEPARATORS = ["\t", "=", ";", ","];

const storedName = () => `glossary ${pair().source} ${pair().target}`;

/** Returns the first two cells of a line. Each may be in quotes, as a spreadsheet saves it. */
function cellsOf(/** @type {string} */ line) {
  const separator = SEPARATORS.find((mark) => line.replace(/"[^"]*"/g, "").includes(mark)) ?? "\t";
  const cell = ` *(?:"((?:[^"]|"")*)" *|([^${separator}]*))`;
  const match = new RegExp(`^${cell}${separator}${cell}`).exec(line) ?? [];
  return [1, 3].map((group) => (match[group]?.replaceAll('""', '"') ?? match[group + 1] ?? "").trim());
}

const isBlank = (/** @type {string} */ line) => /^[\s,;]*$/.test(line);

/**
 * Returns the terms, or throws an error that names a faulty line.
 * @returns {Record<string, string>}
 */
export function terms() {
  const entries = field("terms").value.split("\n").flatMap((line, i) => {
    const cells = cellsOf(line);
    if (!isBlank(line) && cells.includes("")) {
      throw new Error(`Line ${i + 1} of the glossary needs a term and its translation, as in: mouse = souris`);
    }
    return isBlank(line) ? [] : [cells];
  });
  return Object.fromEntries(entries);
}

function showCount() {
  const count = field("terms").value.split("\n").filter((line) => !isBlank(line)).length;
  byId("glossary-toggle").textContent = count > 0 ? `Glossary (${count})` : "Glossary";
}

/** Shows the glossary of the chosen languages. */
export function loadGlossary() {
  field("terms").value = stored(storedName(), "", "localStorage");
  showCount();
}

/** Returns the lines of a file, without a header. Spreadsheets save text in UTF-8, or in UTF-16 with its mark. */
async function linesOf(/** @type {File} */ file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes);
  const lines = text.split(/\r\n?|\n/).filter((line) => !isBlank(line));
  const titles = [pair().source, "source", "term"];
  return titles.includes(cellsOf(lines[0] ?? "")[0].toLowerCase()) ? lines.slice(1) : lines;
}

export function setUpGlossary(/** @type {() => void} */ onChange) {
  const changed = () => {
    store(storedName(), field("terms").value, "localStorage");
    showCount();
    onChange();
  };
  byId("terms").oninput = changed;
  byId("glossary-toggle").onclick = () => {
    const opens = byId("glossary").hidden;
    byId("glossary").hidden = !opens;
    byId("glossary-toggle").ariaExpanded = String(opens);
    if (opens) {
      byId("terms").focus();
    }
  };
  onPick("pick-terms", "terms-picker", async (file) => {
    try {
      field("terms").value = [field("terms").value.trim(), ...(await linesOf(file))].join("\n").trim();
      changed();
    } catch {
      showError(new Error(`${file.name} is not text in UTF-8. Save it as "CSV UTF-8".`));
    }
  });
  loadGlossary();
}
