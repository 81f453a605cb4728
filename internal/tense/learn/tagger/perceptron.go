package tagger

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"

	"nmtx/internal/tense/verbs/perceptron"
)

// updateUnit is what one update is worth in a perceptron.Model's scores.
const updateUnit = 3

// perceptronTrainer trains an averaged perceptron with feature dropout and a margin, which both help it generalize.
type perceptronTrainer struct {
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

// newPerceptronTrainer returns a perceptronTrainer that updates until the right class leads by margin.
func newPerceptronTrainer(margin int32) *perceptronTrainer {
	return &perceptronTrainer{rows: map[uint32]*[]weight{}, margin: margin, random: rand.NewPCG(1, 2)}
}

// order returns the numbers below n, shuffled anew at each call.
func (t *perceptronTrainer) order(n int) []int {
	order := make([]int, n)
	for i := range order {
		j := t.random.Uint64() % uint64(i+1)
		order[i], order[j] = order[j], i
	}
	return order
}

// drop removes a quarter of the features at random, in place.
func (t *perceptronTrainer) drop(f perceptron.Features) perceptron.Features {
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

// score adds the present weights of the features to scores.
func (t *perceptronTrainer) score(f perceptron.Features, scores *perceptron.Scores) {
	for _, key := range f {
		if row := t.rows[key]; row != nil {
			for _, w := range *row {
				scores[w.class] += w.value
			}
		}
	}
}

// learn takes one example with its scores. The rival is the best wrong class, or -1 if there is none.
func (t *perceptronTrainer) learn(f perceptron.Features, scores *perceptron.Scores, right, rival int) {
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

func (t *perceptronTrainer) update(row *[]weight, class uint8, by int32) {
	i := slices.IndexFunc(*row, func(w weight) bool { return w.class == class })
	if i < 0 {
		i = len(*row)
		*row = append(*row, weight{class: class})
	}
	(*row)[i].value += by
	(*row)[i].timedSum += int64(by) * t.steps
}

// bestRival returns the best of n classes other than the given one, or -1.
func bestRival(s *perceptron.Scores, n, of int) int {
	rival := -1
	for class, score := range s[:n] {
		if class != of && (rival < 0 || score > s[rival]) {
			rival = class
		}
	}
	return rival
}

// encode returns the averaged weights for perceptron.Decode, without those whose magnitude is under least.
func (t *perceptronTrainer) encode(least int) (data []byte) {
	var last uint32
	var pairs []byte
	for _, key := range slices.Sorted(maps.Keys(t.rows)) {
		pairs = pairs[:0]
		for _, w := range *t.rows[key] {
			// Twice the mean, less its truncated half, is the mean rounded to the nearest whole number.
			twice := 2 * updateUnit * (int64(w.value)*t.steps - w.timedSum) / t.steps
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
