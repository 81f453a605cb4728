package perceptron

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
)

// Unit is what one update is worth in a Model's scores.
const Unit = 3

// Trainer learns a Model. It hides some features from each example and asks for a margin,
// which both generalize better than the plain perceptron.
type Trainer struct {
	rows   map[uint32]*[]weight
	steps  int64
	margin int32
	random *rand.PCG
}

type weight struct {
	class    uint8
	value    int32
	timedSum int64 // the sum of each update times the step that made it, from which the average follows
}

// NewTrainer returns a Trainer that updates until the right class leads by margin.
func NewTrainer(margin int32) *Trainer {
	return &Trainer{rows: map[uint32]*[]weight{}, margin: margin, random: rand.NewPCG(1, 2)}
}

// Order returns the numbers below n, shuffled anew at each call.
func (t *Trainer) Order(n int) []int {
	order := make([]int, n)
	for i := range order {
		j := t.random.Uint64() % uint64(i+1)
		order[i], order[j] = order[j], i
	}
	return order
}

// Drop removes a quarter of the features at random, in place.
func (t *Trainer) Drop(f Features) Features {
	kept := f[:0]
	var chance uint64 // two random bits for each of 32 features
	for i, key := range f {
		chance >>= 2
		if i%32 == 0 {
			chance = t.random.Uint64()
		}
		if chance&3 != 0 {
			kept = append(kept, key)
		}
	}
	return kept
}

// Score adds the present weights of the features to scores.
func (t *Trainer) Score(f Features, scores *Scores) {
	for _, key := range f {
		if row := t.rows[key]; row != nil {
			for _, w := range *row {
				scores[w.class] += w.value
			}
		}
	}
}

// Learn takes one example with its scores. The rival is the best wrong class, or -1 if there is none.
func (t *Trainer) Learn(f Features, scores *Scores, right, rival int) {
	t.steps++
	if rival < 0 || scores[right]-scores[rival] >= t.margin {
		return
	}
	for _, key := range f {
		row := t.rows[key]
		if row == nil {
			row = new([]weight)
			t.rows[key] = row
		}
		t.update(row, uint8(right), 1)
		t.update(row, uint8(rival), -1)
	}
}

func (t *Trainer) update(row *[]weight, class uint8, by int32) {
	i := slices.IndexFunc(*row, func(w weight) bool { return w.class == class })
	if i < 0 {
		i = len(*row)
		*row = append(*row, weight{class: class})
	}
	(*row)[i].value += by
	(*row)[i].timedSum += int64(by) * t.steps
}

// Rival returns the best of n classes other than the given one, or -1.
func (s *Scores) Rival(n, of int) int {
	rival := -1
	for class, score := range s[:n] {
		if class != of && (rival < 0 || score > s[rival]) {
			rival = class
		}
	}
	return rival
}

// Encode returns the averaged weights for Decode, less those whose size is under least.
func (t *Trainer) Encode(least int) (data []byte) {
	var last uint32
	var pairs []byte
	for _, key := range slices.Sorted(maps.Keys(t.rows)) {
		pairs = pairs[:0]
		for _, w := range *t.rows[key] {
			// Twice the mean, less its truncated half, is the mean rounded to the nearest whole number.
			twice := 2 * Unit * (int64(w.value)*t.steps - w.timedSum) / t.steps
			mean := twice - twice/2
			if max(mean, -mean) >= int64(least) {
				pairs = append(pairs, w.class, byte(max(-127, min(127, mean))))
			}
		}
		if len(pairs) > 0 {
			data = binary.AppendUvarint(data, uint64(key-last))
			data = append(data, byte(len(pairs)/2))
			data = append(data, pairs...)
			last = key
		}
	}
	return data
}
