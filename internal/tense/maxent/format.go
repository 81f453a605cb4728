package maxent

import (
	"encoding/binary"
	"errors"
)

// Every weight is a whole multiple of unit, and most then take one byte.
const unit = 1.0 / 64

const maxClasses = 1 << 10

var errDamaged = errors.New("the classifier is damaged")

// Bytes encodes the model as varints: the numbers of classes and of features, each feature's
// distance from the one before, and the weights in units, class by class.
func (m *Model) Bytes() []byte {
	data := binary.AppendUvarint(nil, uint64(m.Classes()))
	data = binary.AppendUvarint(data, uint64(len(m.features)))
	last := uint64(0)
	for _, feature := range m.features {
		data = binary.AppendUvarint(data, feature-last)
		last = feature
	}
	for k := range m.Classes() {
		for row := range m.features {
			data = binary.AppendVarint(data, int64(m.weights.At(row, k)/unit))
		}
	}
	return data
}

// Load decodes what Bytes wrote.
func Load(data []byte) (*Model, error) {
	r := varintReader{rest: data}
	classes := r.unsigned()
	count := r.unsigned()
	// A feature takes at least a byte, and one more for each class.
	if r.damaged || classes < 1 || classes > maxClasses || count > uint64(len(r.rest))/(classes+1) {
		return nil, errDamaged
	}
	features := make([]uint64, count)
	var last uint64
	for row := range features {
		last += r.unsigned()
		features[row] = last
	}
	m := newModel(features, int(classes))
	for k := range m.Classes() {
		for row := range features {
			m.weights.Set(row, k, float64(r.signed())*unit)
		}
	}
	if r.damaged || len(r.rest) > 0 {
		return nil, errDamaged
	}
	return m, nil
}

// varintReader reads numbers. One that is cut off or too long reads as 0, and sets damaged.
type varintReader struct {
	rest    []byte
	damaged bool
}

func (r *varintReader) unsigned() uint64 {
	value, size := binary.Uvarint(r.rest)
	r.advance(size)
	return value
}

func (r *varintReader) signed() int64 {
	value, size := binary.Varint(r.rest)
	r.advance(size)
	return value
}

func (r *varintReader) advance(size int) {
	if size <= 0 {
		r.damaged = true
		return
	}
	r.rest = r.rest[size:]
}
