package sentencepiece

import (
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

func TestDecode(t *testing.T) {
	m := testenv.Must(Parse(fixture("bytes")))
	for _, c := range []struct {
		name    string
		pieces  string
		covered string // the text of each piece
	}{
		{"nothing", "", ""},
		{"words", "▁the ▁cat s", "the| cat|s"},
		{"spaces at the start", "▁ ▁ ▁the ▁ ▁cat", "||the| | cat"},
		{"control pieces", "<s> ▁the </s>", "|the|"},
		{"the unknown piece", "<unk> ▁cat", " ⁇ | cat"},
		{"pieces that the model lacks", "▁Katze ▁und n", "Katze| und|n"},
		{"bytes", "▁a <0xC3> <0xB1> <0x5A>", "a||ñ|Z"},
		{"bytes that are not UTF-8", "<0xE2> <0x96> a <0xB1>", "\ufffd|\ufffd|a|\ufffd"},
	} {
		text, ends := m.Decode(strings.Fields(c.pieces))
		var covered []string
		start := 0
		for _, end := range ends {
			covered = append(covered, text[start:end])
			start = end
		}
		if strings.Join(covered, "|") != c.covered || start != len(text) {
			t.Errorf("%s: got %q as %q, want %q", c.name, text, covered, c.covered)
		}
	}
}
