package predictor

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/tense/verbs"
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
	if want := []string{"passe_compose 0.9090", "imparfait 0.7095", "present 0.9097", "subjonctif 0.9255"}; !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	if again := testenv.Must(unpack(m.Bytes())); !slices.EqualFunc(again[:], sections()[:], bytes.Equal) {
		t.Error("it is written otherwise than it was read")
	}
}

func sections() *[3][]byte {
	all := testenv.Must(unpack(stored))
	return &all
}

func TestLoadNamesTheFault(t *testing.T) {
	with := func(i int, section []byte) []byte {
		all := sections()
		all[i] = section
		return pack(*all)
	}
	flipped := slices.Clone(stored)
	flipped[len(flipped)/2] ^= 1
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a tense model"},
		{[]byte(magic + "\x02"), "format version 2"},
		{stored[:len(stored)-1], "damaged"},
		{flipped, "damaged"},
		{with(0, []byte(`{"offsets":[0]}`)), "damaged"},
		{with(0, bytes.Replace(sections()[0], []byte(`"context":1`), []byte(`"context":-1`), 1)), "damaged"},
		{with(1, []byte{2, 0}), "damaged"},
		{with(1, make([]byte, MaxBytes)), "damaged"},
		{with(2, nil), "the tense model's tagger"},
		{with(2, testenv.Must(verbs.Builtin("fr")).Bytes()), "damaged"},
	} {
		_, err := Load(c.data)
		testenv.ExpectError(t, err, c.want)
	}
}

// FuzzLoad also changes the sections before they are packed, since gzip's checksum stops most changes to the file.
func FuzzLoad(f *testing.F) {
	all := sections()
	f.Add(stored, all[0], all[1])
	f.Fuzz(func(t *testing.T, file, head, weights []byte) {
		for _, data := range [][]byte{file, pack([3][]byte{head, weights, all[2]})} {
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
