package sentencepiece

import "google.golang.org/protobuf/encoding/protowire"

// tag is a field's number with its wire type. A field of an unexpected type thus counts as an
// unknown field and is skipped, as protobuf prescribes.
type tag uint64

// The low three bits of a tag.
const (
	varintType  = tag(protowire.VarintType)
	fixed32Type = tag(protowire.Fixed32Type)
	bytesType   = tag(protowire.BytesType)
)

// field is one field of a protobuf message.
type field struct {
	tag    tag
	number uint64 // the value of a varint, or the bits of a fixed32
	bytes  []byte // a string, or an embedded message
}

// eachField calls visit with each field of a message in turn, and stops at the first error.
func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeTag(message)
		if size < 0 {
			return damaged("%w", protowire.ParseError(size))
		}
		message = message[size:]
		f := field{tag: tag(protowire.EncodeTag(number, wireType))}
		switch wireType {
		case protowire.VarintType:
			f.number, size = protowire.ConsumeVarint(message)
		case protowire.Fixed32Type:
			var bits uint32
			bits, size = protowire.ConsumeFixed32(message)
			f.number = uint64(bits)
		case protowire.BytesType:
			f.bytes, size = protowire.ConsumeBytes(message)
		default:
			size = protowire.ConsumeFieldValue(number, wireType, message)
		}
		if size < 0 {
			return damaged("%w", protowire.ParseError(size))
		}
		message = message[size:]
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}
