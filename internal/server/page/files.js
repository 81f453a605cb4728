// Translating files: each gets a row that shows its progress, and then offers its translation.

import { bodyOf, call, sleep } from "./api.js";
import { byId, element, field, fill, onPick } from "./dom.js";
import { terms } from "./glossary.js";
import { formality, pair } from "./languages.js";
import { explainError, explainReason } from "./wording.js";

/** @typedef {{text?: string, line?: number, reason: string, skipped?: boolean}} Check */
/**
 * @typedef {object} Status
 * @property {"queued" | "translating" | "done" | "error"} status
 * @property {number} progress
 * @property {number} [seconds_remaining]
 * @property {string} [error_message]
 * @property {string} [filename]
 * @property {Check[]} [checks]
 * @property {string[]} [warnings]
 */

const POLL_MS = 400;

function describe(/** @type {Status} */ { status, progress, seconds_remaining: seconds }) {
  if (!seconds) {
    return status === "queued" ? "Waiting for its turn…" : "Translating…";
  }
  const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${Math.floor(100 * progress)}% translated, about ${left} left`;
}

function describeCheck(/** @type {Check} */ { text, line, reason, skipped }) {
  const explanation = skipped ? `Left untranslated: ${reason}.` : explainReason(reason);
  return element("li", text ?? `Line or paragraph ${line}`, element("p", explanation));
}

/** The row of one file. */
class Row {
  constructor(/** @type {string} */ name) {
    const { content } = /** @type {HTMLTemplateElement} */ (byId("file"));
    this.item = /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
    this.removed = new AbortController();
    this.part("b").textContent = name;
    this.part("button").onclick = () => {
      this.removed.abort();
      URL.revokeObjectURL(this.part("a").href);
      this.item.remove();
      byId("pick").focus();
    };
    byId("files").append(this.item);
    this.say("Uploading…");
    this.item.scrollIntoView({ block: "nearest" });
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   */
  part(tag) {
    return /** @type {HTMLElementTagNameMap[Tag]} */ (this.item.querySelector(tag));
  }

  say(/** @type {string} */ text) {
    this.part("span").textContent = text;
  }

  showProgress(/** @type {Status} */ status) {
    this.say(describe(status));
    if (status.progress > 0) {
      this.part("progress").value = status.progress;
    }
  }

  end(/** @type {string} */ text) {
    this.say(text);
    this.part("progress").hidden = true;
    this.part("button").textContent = "Remove";
  }

  fail(/** @type {string} */ text) {
    this.end(text);
    this.item.classList.add("failed");
    this.item.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Blob} translation
   * @param {Status} status
   */
  offer(translation, { filename, checks = [], warnings = [] }) {
    this.end("Translated");
    Object.assign(this.part("a"), { href: URL.createObjectURL(translation), download: filename, hidden: false });
    // A warning about a line repeats one of the checks.
    const others = warnings.filter((warning) => !checks.some(({ reason }) => warning.endsWith(reason)));
    const items = [...checks.map(describeCheck), ...others.map((warning) => element("li", element("p", warning)))];
    fill(this.part("ul"), items);
    this.part("summary").textContent = `${items.length} to check`;
    this.part("details").hidden = items.length === 0;
  }
}

/**
 * Uploads a file, and follows its translation until the row offers it.
 * @param {File} file
 * @param {Row} row
 */
async function translateFile(file, row) {
  const { source, target } = pair();
  const options = { signal: row.removed.signal, onRetry: (/** @type {string} */ text) => row.say(text) };
  const fields = { file, source_lang: source, target_lang: target, glossary: terms(), paragraphs: true };
  const address = { formality: { formal: "more", informal: "less" }[formality()] ?? "default" };
  const { document_id, document_key } = await call("v2/document", { ...fields, ...address }, options);
  const route = `v2/document/${document_id}`;
  const cancel = () => void fetch(route, { method: "DELETE", body: bodyOf({ document_key }), keepalive: true })
    .catch(() => undefined); // the server then drops the file by itself
  options.signal.addEventListener("abort", cancel);
  window.addEventListener("pagehide", cancel);
  try {
    for (; ; await sleep(POLL_MS)) {
      /** @type {Status} */
      const status = await call(route, { document_key }, options);
      if (status.status === "error") {
        throw new Error(explainError(0, status.error_message));
      }
      if (status.status === "done") {
        return row.offer(await call(`${route}/result`, { document_key }, { ...options, reads: "blob" }), status);
      }
      row.showProgress(status);
    }
  } finally {
    options.signal.removeEventListener("abort", cancel);
    window.removeEventListener("pagehide", cancel);
  }
}

/** Lets files be dropped anywhere on the page. Dragged text still goes into the text areas. */
function onDrop(/** @type {(file: File) => unknown} */ take) {
  /** @param {DragEvent} event */
  const onDrag = (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      document.body.classList.toggle("dropping", event.type === "dragover");
      [...(event.type === "drop" ? event.dataTransfer.files : [])].forEach(take);
    }
  };
  document.ondragover = document.ondragleave = document.ondrop = onDrag;
}

/** @param {{supportedFilesFormat: string[], maxFileBytes: number}} settings */
export function setUpFiles({ supportedFilesFormat, maxFileBytes }) {
  const take = async (/** @type {File} */ file) => {
    const row = new Row(file.name);
    try {
      // A browser reports both of these faults as a server that does not answer.
      if (file.size > maxFileBytes) {
        throw new Error(`This server takes files of up to ${Number((maxFileBytes / 2 ** 20).toFixed(1))} MiB.`);
      }
      const content = await file.arrayBuffer().catch(() => {
        throw new Error("The browser cannot read this file. If it is a folder, drop the files in it.");
      });
      await translateFile(new File([content], file.name), row);
    } catch (error) {
      row.fail(error instanceof Error ? error.message.replace(`${file.name}: `, "") : "");
    }
  };
  field("picker").accept = supportedFilesFormat.join(",");
  onPick("pick", "picker", take);
  onDrop(take);
}
