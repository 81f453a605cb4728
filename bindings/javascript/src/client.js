// Carries the calls of one translator to the program, and back. The Go package internal/bridge describes the messages.

/**
 * @typedef {Record<string, any>} Message
 * @typedef {object} Channel A running program.
 * @property {(message: string) => void} send
 * @property {(isBusy: boolean) => void} hold Says whether the host must stay alive for the program's answers.
 * @property {() => Promise<void> | void} stop
 * @typedef {object} Platform What differs between Node and a browser.
 * @property {(receive: (line: string) => void, end: (error: Error) => void, client: Client) => Channel} start
 * @property {boolean} [hasTextProgram] Says that a smaller program serves the calls that read no documents.
 * @property {() => string | undefined} folder Returns the working directory.
 * @property {(url: URL) => string} pathOf
 * @property {(bytes: Uint8Array) => Message} holdModel Returns the fields that describe a model in memory.
 * @property {(bytes: Uint8Array) => string} toBase64
 * @property {(text: string) => Uint8Array} fromBase64
 */

export class Client {
  /** @type {Channel | undefined} */
  #channel;
  /** @type {Map<number, {options: Message, resolve: (result: any) => void, reject: (error: unknown) => void}>} */
  #calls = new Map();
  /** @type {Set<Promise<unknown>>} */
  #unsettled = new Set();
  #lastID = 0;
  #isClosed = false;

  /** @param {Platform} platform @param {Message} setup @param {boolean} readsDocuments */
  constructor(platform, setup, readsDocuments) {
    this.platform = platform;
    this.readsDocuments = readsDocuments;
    this.setup = setup;
    this.firstMessage = this.#encode({ spelling: "camel", folder: platform.folder(), ...setup });
  }

  /** @param {Message} request @param {Message} [options] @returns {Promise<any>} */
  async call(request, { signal, ...options } = {}) {
    if (this.#isClosed) throw new Error("the translator is closed");
    signal?.throwIfAborted();
    const id = ++this.#lastID;
    const message = this.#encode({ id, ...request, options });
    const channel = (this.#channel ??= this.#start());
    const result = new Promise((resolve, reject) => this.#calls.set(id, { options, resolve, reject }));
    const abort = () => this.#calls.get(id)?.reject(signal.reason);
    signal?.addEventListener("abort", abort);
    this.#unsettled.add(result);
    channel.hold(true);
    channel.send(message);
    try {
      return await result;
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#unsettled.delete(result);
      if (this.#calls.delete(id)) channel.send(this.#encode({ id, method: "cancel" })); // it has had no answer
      if (this.#calls.size === 0) channel.hold(false);
    }
  }

  async close() {
    this.#isClosed = true;
    await Promise.allSettled(this.#unsettled);
    await this.#channel?.stop();
  }

  #start() {
    const channel = this.platform.start((message) => this.#receive(JSON.parse(message)), (error) => {
      if (this.#channel !== channel) return;
      this.#channel = undefined; // the next call starts another
      for (const call of this.#calls.values()) call.reject(error);
      this.#calls.clear();
    }, this);
    channel.send(this.firstMessage);
    return channel;
  }

  /** @param {Message} message */
  #receive({ id, result, error, kind, callback, value }) {
    // The translator's own callbacks have the id 0, and an error in one fails the oldest call.
    const call = id ? this.#calls.get(id) : this.#calls.values().next().value;
    if (callback) {
      try {
        (id ? call?.options : this.setup.options)?.[callback](value);
      } catch (thrown) {
        call?.reject(thrown);
      }
      return;
    }
    this.#calls.delete(id);
    if (error === undefined) call?.resolve(result);
    else call?.reject(kind === "type" ? new TypeError(error) : new Error(error));
  }

  /** @param {Message} message */
  #encode(message) {
    const platform = this.platform;
    return JSON.stringify(message, /** @this {Message} */ function (key, value) {
      if (this[key] instanceof URL) return platform.pathOf(this[key]);
      if (typeof value === "string" && /\p{Cs}/u.test(value)) {
        throw new RangeError("a string has half a surrogate pair; check its encoding");
      }
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${key} is ${value}`);
      if (value instanceof Map) return Object.fromEntries(value);
      return typeof value === "function" || value; // true asks for a callback
    });
  }
}
