// The package's one public class, which index.d.ts describes.

import { byteLength } from "./letters.js";
import { Line } from "./line.js";
import { readInfo } from "./modelfile.js";
import { countFaults } from "./review.js";
import { Search } from "./search.js";

/** @import { Info } from "./modelfile.js" */
/** @import { Runtime } from "./search.js" */
/** @typedef {{info: Info, search: Search}} Model */

const MAX_BEAM = 1000;
const MAX_LINE_BYTES = 64 << 10;
const WINDOW = 1000; // the number of lines that are translated together

/**
 * Returns the class for a platform.
 * @param {{read: (place: string | URL) => Promise<Uint8Array>, loadRuntime: () => Promise<Runtime>}} platform
 * @returns {typeof import("./index.js").Translator}
 */
export function translatorFor(platform) {
  /**
   * @param {string | URL | Uint8Array} file
   * @param {number | undefined} beam
   * @returns {Promise<Model>}
   */
  async function load(file, beam) {
    const bytes = file instanceof Uint8Array ? file : await platform.read(file);
    const info = readInfo(bytes, file instanceof Uint8Array ? "the model" : String(file));
    const runtime = await platform.loadRuntime();
    const session = await runtime.InferenceSession.create(bytes);
    return { info, search: new Search(runtime, session, info, beam ?? info.beam) };
  }

  return class Translator {
    #file;
    #beam;
    /** @type {Model | undefined} */
    #model;
    #closed = false;
    /** @type {Promise<unknown>} The end of the latest call. A browser's runtime runs one at a time. */
    #queue = Promise.resolve();

    /**
     * @param {string | URL | Uint8Array} model
     * @param {{ beam?: number }} options
     */
    constructor(model, { beam } = {}) {
      if (typeof model !== "string" && !(model instanceof URL) && !(model instanceof Uint8Array)) {
        throw new TypeError("the model must be a path, an address, or a Uint8Array of the file");
      }
      if (beam !== undefined && (!Number.isInteger(beam) || beam < 1 || beam > MAX_BEAM)) {
        throw new RangeError(`beam is ${beam}; it must be a whole number from 1 to ${MAX_BEAM}`);
      }
      this.#file = model;
      this.#beam = beam;
    }

    /** @param {readonly string[]} texts */
    async translate(texts) {
      if (!Array.isArray(texts)) throw new TypeError('translate takes a list of strings, such as ["Raw text."]');
      if (this.#closed) throw new Error("the translator is closed");
      const byText = Array.from(texts, linesOf);
      const lines = byText.flat();
      /** @type {string[]} */
      const translated = [];
      await this.#inTurn(async () => {
        this.#model ??= await load(this.#file, this.#beam);
        for (let start = 0; start < lines.length; start += WINDOW) {
          translated.push(...(await translateLines(lines.slice(start, start + WINDOW), this.#model)));
        }
      });
      let next = 0;
      return byText.map((text) => text.map(() => translated[next++]).join("\n"));
    }

    close() {
      this.#closed = true;
      return this.#inTurn(async () => {
        await this.#model?.search.session.release();
        this.#model = undefined;
      });
    }

    /** @param {() => Promise<void>} work */
    #inTurn(work) {
      const done = this.#queue.then(work);
      this.#queue = Promise.allSettled([done]);
      return done;
    }
  };
}

/**
 * @param {unknown} text
 * @param {number} place
 */
function linesOf(text, place) {
  if (typeof text !== "string") throw new TypeError(`texts[${place}] is of type ${typeof text}; it must be a string`);
  if (text.includes("\0") || /\p{Cs}/u.test(text)) {
    throw new RangeError(`texts[${place}] has a NUL or half a surrogate pair; check its encoding`);
  }
  const lines = text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  if (lines.some((line) => byteLength(line) > MAX_LINE_BYTES)) {
    throw new RangeError(`texts[${place}] has a line of over 64 KiB; break it into paragraphs`);
  }
  return lines;
}

/**
 * @param {string[]} texts
 * @param {Model} model
 */
async function translateLines(texts, model) {
  const lines = texts.map((text) => new Line(text, model.info));
  await searchLines(lines, model);
  for (const line of lines) line.recut();
  await searchLines(lines, model);
  return lines.map((line) => line.translation());
}

/**
 * Gives each sentence that waits for one the best of its hypotheses that have the fewest faults.
 * @param {Line[]} lines
 * @param {Model} model
 */
async function searchLines(lines, { info, search }) {
  const sentences = lines.flatMap((line) => line.waiting());
  const beams = await search.run(sentences.map((sentence) => sentence.ids));
  sentences.forEach((sentence, i) => {
    const faults = beams[i].map((hypothesis) => countFaults(sentence, hypothesis, info));
    sentence.best = beams[i][faults.indexOf(Math.min(...faults))];
  });
}
