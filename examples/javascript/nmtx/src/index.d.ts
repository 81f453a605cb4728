/** Translates with an imported model, or one that was trained with --preset or --pieces. */
export class Translator {
  /**
   * The model is loaded by the first call of translate, which also reports what is wrong with it.
   * @param model The bytes of model.onnx, or in Node its path and in a browser its address.
   */
  constructor(model: string | URL | Uint8Array, options?: { beam?: number });
  /** Returns a translation for each text. A text may have many sentences and lines, each line of up to 64 KiB. */
  translate(texts: readonly string[]): Promise<string[]>;
  /** Frees the model's memory, once the calls that have begun are done. */
  close(): Promise<void>;
}
