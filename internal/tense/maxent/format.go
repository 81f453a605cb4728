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
		data, last = binary.AppendUvarint(data, feature-last), feature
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
	damaged := false
	skip := func(n int) {
		damaged, data = damaged || n <= 0, data[max(n, 0):]
	}
	unsigned := func() uint64 {
		value, n := binary.Uvarint(data)
		skip(n)
		return value
	}
	classes, count := unsigned(), unsigned()
	if damaged || classes < 1 || classes > maxClasses || count > uint64(len(data))/(classes+1) {
		return nil, errDamaged
	}
	features, last := make([]uint64, count), uint64(0)
	for row := range features {
		last += unsigned()
		features[row] = last
	}
	m := newModel(features, int(classes))
	for k := range m.Classes() {
		for row := range features {
			units, n := binary.Varint(data)
			skip(n)
			m.weights.Set(row, k, float64(units)*unit)
		}
	}
	if damaged || len(data) > 0 {
		return nil, errDamaged
	}
	return m, nil
}
