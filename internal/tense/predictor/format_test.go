package predictor

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/tense/verbs/taggers"
	"nmtx/internal/testenv"
)

// stored is a model of version 1, with a tagger of its own that knows only the words of the story.
var stored = testenv.Must(os.ReadFile("testdata/1.model"))

const story = "Yesterday she said that he was ill .\nWe want a law which will not fail in 2030 ."

// The probabilities depend on every group of features. If they move, stored models have changed their answers.
func TestVersion1StillAnswersAlike(t *testing.T) {
	m := testenv.Must(Load(stored))
	var history History
	var got []string
	for line := range strings.Lines(story) {
		s := m.Tag(strings.Fields(line))
		for _, p := range m.Predict(s, history) {
			got = append(got, fmt.Sprintf("%s %.4f", p.Tense, p.Probability))
		}
		history = history.After(s, m.Context())
	}
	want := []string{"passe_compose 0.9090", "imparfait 0.7095", "present 0.9097", "subjonctif 0.9255"}
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	again := testenv.Must(format.Unpack(m.Bytes()))
	if !slices.EqualFunc(again, sections(), bytes.Equal) {
		t.Error("it is written otherwise than it was read")
	}
}

func sections() [][]byte { return testenv.Must(format.Unpack(stored)) }

func TestLoadNamesTheFault(t *testing.T) {
	with := func(i int, section []byte) []byte {
		all := sections()
		all[i] = section
		return format.Pack(all...)
	}
	flipped := slices.Clone(stored)
	flipped[len(flipped)/2] ^= 1
	negativeContext := bytes.Replace(sections()[headerSection], []byte(`"context":1`), []byte(`"context":-1`), 1)
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a tense model"},
		{[]byte(format.Magic + "\x02"), "the tense model has format version 2, and this nmtx reads version 1"},
		{stored[:len(stored)-1], "damaged"},
		{flipped, "damaged"},
		{with(headerSection, []byte(`{"offsets":[0]}`)), "damaged"},
		{with(headerSection, negativeContext), "damaged"},
		{with(classifierSection, []byte{2, 0}), "damaged"},
		{with(classifierSection, make([]byte, MaxBytes)), "damaged"},
		{with(taggerSection, nil), "the tense model's tagger"},
		{with(taggerSection, taggers.French().Bytes()), "damaged"},
	} {
		_, err := Load(c.data)
		testenv.ExpectError(t, err, c.want)
	}
}

func TestAFlippedBitIsRefusedOrChangesNothing(t *testing.T) {
	testenv.FlipBits(t, stored, 1000, Load)
}

// FuzzLoad also changes the sections before they are packed, since gzip's checksum stops most changes to the file.
func FuzzLoad(f *testing.F) {
	all := sections()
	f.Add(stored, all[headerSection], all[classifierSection])
	f.Fuzz(func(t *testing.T, file, head, weights []byte) {
		for _, data := range [][]byte{file, format.Pack(head, weights, all[taggerSection])} {
			m, err := Load(data)
			if err != nil {
				continue
			}
			s := m.Tag(strings.Fields(story))
			for _, p := range m.Predict(s, History{s}.After(s, m.Context())) {
				if !(p.Probability >= 0 && p.Probability <= 1) {
					t.Errorf("got %v", p)
				}
			}
			m.Match(s, s)
		}
	})
}
