// Runs the Go program as WebAssembly. To that program, a path is an address whose file it can only read.

// @ts-ignore: the build copies this file from Go.
import "../wasm/wasm_exec.js";

/** @typedef {(error: {code: string} | null, result?: unknown) => void} Callback */

const scope = /** @type {any} */ (globalThis);
/** @type {{base: string, runtime?: string, model: string[], readsDocuments: boolean}} The page's first message. */
let page;
/** @type {Map<string, Promise<Uint8Array>>} The files that have been fetched since the last answer. */
const fetched = new Map();
/** @type {Map<number, {bytes: Uint8Array, position: number}>} */
const opened = new Map();
let lastDescriptor = 2;

/** @param {string | URL} address */
async function download(address) {
  const response = await fetch(new URL(address, page.base)).catch((error) => {
    throw new Error(`${address}: ${error.message}`);
  });
  if (!response.ok) throw new Error(`${address}: the server answers ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {string} address */
function read(address) {
  const bytes = fetched.get(address) ?? download(address);
  fetched.set(address, bytes);
  return bytes;
}

/** @param {string} address @param {Callback} done @param {(bytes: Uint8Array) => unknown} use */
const withFile = (address, done, use) => read(address).then((b) => done(null, use(b)), () => done({ code: "ENOENT" }));
const ZEROS = ["dev", "ino", "nlink", "uid", "gid", "rdev", "blksize", "blocks", "atimeMs", "mtimeMs", "ctimeMs"];
const REGULAR_FILE = { ...Object.fromEntries(ZEROS.map((name) => [name, 0])), mode: 0o100444 };
/** @param {Uint8Array | undefined} bytes */
const describe = (bytes) => ({ ...REGULAR_FILE, size: bytes?.length ?? 0, isDirectory: () => false });

/** @type {Record<string, (...args: any[]) => unknown>} The calls of Node's fs by which Go reads a file. */
const files = {
  open: (address, _flags, _mode, done) => withFile(address, done, (bytes) => {
    opened.set(++lastDescriptor, { bytes, position: 0 });
    return lastDescriptor;
  }),
  stat: (address, done) => withFile(address, done, describe),
  fstat: (descriptor, done) => done(null, describe(opened.get(descriptor)?.bytes)),
  read(descriptor, buffer, offset, length, position, done) {
    const file = opened.get(descriptor);
    if (!file) return done({ code: "EBADF" });
    const part = file.bytes.subarray(position ?? file.position).subarray(0, length);
    buffer.set(part, offset);
    if (position === null) file.position += part.length;
    return done(null, part.length);
  },
  close: (descriptor, done) => done(null, opened.delete(descriptor)),
};
Object.assign(scope.fs, files, { lstat: files.stat });

scope.nmtxHost = {
  read,
  runtime: () => page.runtime
    ? import(/* webpackIgnore: true */ /* @vite-ignore */ page.runtime)
    // @ts-ignore: only a browser's program installs this package.
    : import("onnxruntime-web/wasm"),
  /** @param {string} message */
  post(message) {
    if (!message.startsWith('{"callback"')) fetched.clear();
    scope.postMessage(message);
  },
};

async function start() {
  const go = new scope.Go();
  const program = await download(page.readsDocuments
    ? new URL("../wasm/documents.wasm", import.meta.url)
    : new URL("../wasm/text.wasm", import.meta.url));
  const { instance } = await WebAssembly.instantiate(program, go.importObject);
  go.run(instance).finally(() => reportError(new Error("the program has ended; see the console")));
}

/** @type {Promise<void>} */
let started;
scope.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (page) {
    started.then(() => scope.nmtxHost.handle(data)).catch(reportError);
  } else {
    page = data;
    started = start();
    // These downloads overlap the program's start. The program reports a failure when it asks for them itself.
    Promise.allSettled([scope.nmtxHost.runtime(), ...page.model.map(read)]);
  }
};
