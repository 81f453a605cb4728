// Runs the beam search that is inside model.onnx.

import { END, PAD } from "./modelfile.js";

/** @import { InferenceSession } from "onnxruntime-common" */
/** @import { Info } from "./modelfile.js" */
/** @import { Hypothesis } from "./source.js" */
/** @typedef {Pick<typeof import("onnxruntime-common"), "InferenceSession" | "Tensor">} Runtime */

const UNUSED = -1e8; // a score below this marks a slot without a hypothesis
const MARGIN_UNITS = 100;
// A sentence is padded to a multiple of this, whatever its batch: padding can change a word of an int8 LSTM.
const PADDING = 8;
// A batch has about this many tokens in a greedy search, and a sentence counts as so many more than it has.
const [BATCH_TOKENS, SENTENCE_OVERHEAD] = [4400, 16];

export class Search {
  /**
   * @param {Runtime} runtime
   * @param {InferenceSession} session
   * @param {Info} info
   * @param {number} beam
   */
  constructor(runtime, session, info, beam) {
    this.runtime = runtime;
    this.session = session;
    this.settings = info.margin ? [beam, Math.round(info.margin * MARGIN_UNITS)] : [beam];
    this.batchTokens = (2 * BATCH_TOKENS) / (beam + 1);
  }

  /**
   * Returns the hypotheses for each source, by their log-probability per token, the best first.
   * @param {number[][]} sources
   */
  async run(sources) {
    /** @type {Hypothesis[][]} */
    const found = sources.map(() => []);
    const lengths = sources.map((ids) => Math.ceil(ids.length / PADDING) * PADDING);
    const order = [...sources.keys()].sort((a, b) => sources[a].length - sources[b].length);
    for (let start = 0; start < order.length; ) {
      const length = lengths[order[start]];
      const size = Math.max(Math.floor(this.batchTokens / (length + SENTENCE_OVERHEAD)), 1);
      const batch = order.slice(start, start + size).filter((i) => lengths[i] === length);
      const beams = await this.#runBatch(batch.map((i) => Array.from({ length }, (_, at) => sources[i][at] ?? PAD)));
      batch.forEach((i, row) => (found[i] = beams[row]));
      start += batch.length;
    }
    return found;
  }

  /** @param {number[][]} source */
  async #runBatch(source) {
    /** @type {Record<string, [number[], number[]]>} The numbers of each input, and its shape. */
    const values = {
      source: [source.flat(), [source.length, source[0].length]],
      beam: [this.settings, [this.settings.length]],
      ban_unk: [[0], [1]],
      prefix: [source.map(() => PAD), [source.length, 1]],
    };
    const inputs = this.session.inputNames.map((name) => {
      const [numbers, shape] = values[name];
      return [name, new this.runtime.Tensor("int64", numbers, shape)];
    });
    const outputs = await this.session.run(Object.fromEntries(inputs));
    const [, beam, steps] = outputs.target.dims;
    const [target, attended, scores] = ["target", "attended", "scores"].map((name) =>
      Array.from(/** @type {ArrayLike<number | bigint>} */ (outputs[name].data), Number),
    );
    const hypotheses = scores.map((score, i) => {
      const ids = target.slice(i * steps, (i + 1) * steps).filter((id) => id !== PAD);
      return { ids, attended: attended.slice(i * steps, i * steps + ids.length), score };
    });
    return source.map((_, row) => ranked(hypotheses.slice(row * beam, (row + 1) * beam)));
  }
}

/** @param {(Hypothesis & {score: number})[]} hypotheses */
function ranked(hypotheses) {
  const used = hypotheses.filter(({ score }) => score > UNUSED);
  if (used.length === 0) throw new Error("the model's search found no translation; export it again");
  return used.sort((a, b) => b.score / lengthOf(b) - a.score / lengthOf(a));
}

/**
 * One that was cut short counts as if it had its </s>.
 * @param {Hypothesis} hypothesis
 */
const lengthOf = ({ ids }) => (ids.includes(END) ? ids.length : ids.length + 1);
