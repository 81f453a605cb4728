package learn

// featureStore holds the features of many examples, at four bytes each. The zero value is empty.
type featureStore struct {
	features []uint64         // the distinct features, numbered in the order in which they came
	numbers  map[uint64]int32 // each feature's index in features
	examples [][]int32        // the numbers of each example's features
}

// Add adds an example, and returns its index. A feature that is listed twice counts twice.
func (d *featureStore) Add(features []uint64) int {
	if d.numbers == nil {
		d.numbers = map[uint64]int32{}
	}
	indices := make([]int32, len(features))
	for i, feature := range features {
		number, ok := d.numbers[feature]
		if !ok {
			number = int32(len(d.features))
			d.numbers[feature] = number
			d.features = append(d.features, feature)
		}
		indices[i] = number
	}
	d.examples = append(d.examples, indices)
	return len(d.examples) - 1
}

// Features returns the features of an example.
func (d *featureStore) Features(index int) []uint64 {
	features := make([]uint64, len(d.examples[index]))
	for i, number := range d.examples[index] {
		features[i] = d.features[number]
	}
	return features
}
