package maxent

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Unit is the precision of the weights. Each is stored as a whole multiple of it, most in one byte.
const Unit = 1.0 / 64

const maxClasses = 1 << 10

var errDamaged = errors.New("the classifier is damaged")

// Bytes encodes the model as varints: the numbers of classes and of features, each feature's
// distance from the one before, and the weights in units, class by class.
func (m *Model) Bytes() []byte {
	data := binary.AppendUvarint(nil, uint64(m.Classes))
	data = binary.AppendUvarint(data, uint64(len(m.Features)))
	last := uint64(0)
	for _, feature := range m.Features {
		data = binary.AppendUvarint(data, feature-last)
		last = feature
	}
	for k := range m.Classes {
		for row := range m.Features {
			data = binary.AppendVarint(data, int64(m.Weights[row*m.Classes+k]/Unit))
		}
	}
	return data
}

// Load decodes what Bytes wrote.
func Load(data []byte) (*Model, error) {
	r := bytes.NewReader(data)
	classes, _ := binary.ReadUvarint(r)
	count, err := binary.ReadUvarint(r)
	// A feature takes at least a byte, and one more for each class.
	if err != nil || classes < 1 || classes > maxClasses || count > uint64(r.Len())/(classes+1) {
		return nil, errDamaged
	}
	features := make([]uint64, count)
	var last uint64
	for row := range features {
		step, err := binary.ReadUvarint(r)
		if err != nil {
			return nil, errDamaged
		}
		last += step
		features[row] = last
	}
	m := newModel(features, int(classes))
	for i := range m.Weights {
		units, err := binary.ReadVarint(r)
		if err != nil {
			return nil, errDamaged
		}
		m.Weights[i%len(features)*m.Classes+i/len(features)] = float64(units) * Unit
	}
	if r.Len() > 0 {
		return nil, errDamaged
	}
	return m, nil
}
