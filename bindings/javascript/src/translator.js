// The package's one public class, which index.d.ts describes.

import { Client } from "./client.js";

/** @import { Message, Platform } from "./client.js" */

/** @param {Client[]} clients */
const closeAll = (clients) => Promise.all([...new Set(clients)].map((client) => client.close()));
const dropped = new FinalizationRegistry(closeAll);

/** Only a browser's larger program has the French tagger, which checks these choices. @param {Message} [options] */
const needsTagger = (options) => Boolean(options?.formality || options?.tense || options?.verbTenses);

/** @param {Platform} platform @returns {typeof import("./index.js").Translator} */
export function translatorFor(platform) {
  /** @param {unknown} model @returns {Message} */
  function describe(model) {
    if (model instanceof Uint8Array) return platform.holdModel(model);
    const paths = [model].flat();
    if (paths.every((path) => typeof path === "string" || path instanceof URL)) return { model: paths };
    throw new TypeError("the model must be a path, an address, a Uint8Array of the file, or { source, target }");
  }

  return class Translator {
    #client;
    /** In a browser this has a larger program, and takes the place of the first client once a call needs it. */
    #documents;
    /** @type {Client[]} */
    #all;

    /** @param {any} model @param {Message} [options] */
    constructor(model, options) {
      const byLanguages = model?.constructor === Object;
      const all = { warn: console.warn, ...(byLanguages && model), ...options };
      const setup = { ...(!byLanguages && describe(model)), options: all };
      this.#documents = new Client(platform, setup, true);
      const isSimple = platform.hasTextProgram && !all.memory && !needsTagger(all);
      this.#client = isSimple ? new Client(platform, setup, false) : this.#documents;
      this.#all = [this.#client, this.#documents];
      dropped.register(this, this.#all);
    }

    /** @param {boolean} needsLarger */
    #clientFor(needsLarger) {
      if (needsLarger && this.#client !== this.#documents) {
        this.#client.close(); // frees its copy of the model, after its calls
        this.#client = this.#documents;
      }
      return this.#client;
    }

    languages() {
      return this.#client.call({ method: "languages" });
    }

    /** @param {unknown} texts @param {Message} [options] */
    translate(texts, options) {
      return this.#clientFor(needsTagger(options)).call({ method: "translate", texts }, options);
    }

    /** @param {unknown} texts @param {Message} [options] */
    translateDetailed(texts, options) {
      return this.#clientFor(needsTagger(options)).call({ method: "details", texts }, options);
    }

    /** @param {unknown} texts @param {Message} [options] */
    score(texts, options) {
      return this.#client.call({ method: "score", texts }, options);
    }

    /** @param {unknown} inputs @param {unknown} output @param {Message} [options] */
    async translateFiles(inputs, output, options) {
      const folder = platform.folder();
      if (!folder) throw new Error("a browser has no files; use translateDocument");
      return (await this.#client.call({ method: "run", folder }, { ...options, inputs, output })).summary;
    }

    /** @param {Uint8Array} bytes @param {string} inputFormat @param {Message} [options] */
    async translateDocument(bytes, inputFormat, options) {
      if (!(bytes instanceof Uint8Array)) throw new TypeError("the document must be a Uint8Array");
      const request = { method: "run", folder: platform.folder(), content: platform.toBase64(bytes) };
      const { content, summary } = await this.#clientFor(true).call(request, { ...options, inputFormat });
      return { content: platform.fromBase64(content), summary };
    }

    async close() {
      await closeAll(this.#all);
    }
  };
}
