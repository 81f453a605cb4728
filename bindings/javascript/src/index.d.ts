import type { CallOptions, JobOptions, Line, Path, Summary, Translation, TranslatorOptions } from "./types.js";

export type * from "./types.js";

/** With a signal, a call can be cancelled. */
type Cancellable<Options> = Options & { signal?: AbortSignal };

/** A model. A call that fails rejects with an Error, or for a wrong option or argument with a TypeError. */
export class Translator {
  /**
   * The first call loads the model, and reports what is wrong with it or with the options.
   * @param model The bytes of model.onnx, or in Node its path and in a browser its address; two such for a chain.
   */
  constructor(model: Path | readonly Path[] | Uint8Array, options?: TranslatorOptions);
  /** In Node, takes the installed model for two languages, or fetches one. */
  constructor(options: TranslatorOptions & { source: string; target: string });
  /** Returns the codes of the source and the target language. A model may name none. */
  languages(): Promise<[string, string]>;
  /** Returns a translation for each text. A text may have many sentences and lines. */
  translate(texts: readonly (string | Line)[], options?: Cancellable<CallOptions>): Promise<string[]>;
  /** Returns each translation with its confidence, flags, alternatives and word links. */
  translateDetailed(texts: readonly (string | Line)[], options?: Cancellable<CallOptions>): Promise<Translation[]>;
  /** Returns each line's reference as if the model had written it. */
  score(lines: readonly Line[], options?: Cancellable<CallOptions>): Promise<Translation[]>;
  /** In Node, translates files and folders as nmtx infer does. After an interruption, the same call goes on. */
  translateFiles(inputs: Path | readonly Path[], output: Path, options?: Cancellable<JobOptions>): Promise<Summary>;
  /** Translates a file in memory. Its kind is a value of nmtx infer --input-format, such as "html". */
  translateDocument(
    content: Uint8Array, kind: string, options?: Cancellable<JobOptions>,
  ): Promise<{ content: Uint8Array; summary: Summary }>;
  /** Frees the model once the calls under way are done. Dropping the translator frees it too, in time. */
  close(): Promise<void>;
}
