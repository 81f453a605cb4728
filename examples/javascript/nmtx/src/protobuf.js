// Reads the wire format of protocol buffers, in which both ONNX and SentencePiece store their files.

const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5];
const MAX_VARINT_BYTES = 10;

/**
 * @typedef {object} Field
 * @property {number} number
 * @property {number} integer The value of a varint, or else 0.
 * @property {Uint8Array} bytes The value of any other field.
 */

/**
 * Lists the fields of a message. It throws a RangeError if the bytes are no message.
 * @param {Uint8Array} message
 * @returns {Generator<Field>}
 */
export function* fields(message) {
  let at = 0;

  function varint() {
    let value = 0;
    for (let i = 0; i < MAX_VARINT_BYTES && at < message.length; i++) {
      const byte = message[at++];
      value += (byte & 127) * 128 ** i;
      if (byte < 128) return value;
    }
    throw new RangeError("a number is cut short");
  }

  /** @param {number} size */
  function take(size) {
    if (size > message.length - at) throw new RangeError("a field is cut short");
    at += size;
    return message.subarray(at - size, at);
  }

  while (at < message.length) {
    const tag = varint();
    const number = Math.floor(tag / 8);
    const type = tag % 8;
    if (type === VARINT) yield { number, integer: varint(), bytes: take(0) };
    else if (type === BYTES) yield { number, integer: 0, bytes: take(varint()) };
    else if (type === FIXED32) yield { number, integer: 0, bytes: take(4) };
    else if (type === FIXED64) yield { number, integer: 0, bytes: take(8) };
    else throw new RangeError("a field has an unknown type");
  }
}
