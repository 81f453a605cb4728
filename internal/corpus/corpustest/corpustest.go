// Package corpustest writes tiny corpora for the tests of training.
package corpustest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// Write writes or replaces a file, and returns its path.
func Write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Tiny writes 42 pairs of the built-in sample. The third file has a vector of 3 numbers for each control token,
// and for each French word as white space separates them.
func Tiny(t testing.TB) (source, target, vectors string) {
	var english, french strings.Builder
	for _, pair := range sample.Pairs(42, 1) {
		fmt.Fprintln(&english, pair.English)
		fmt.Fprintln(&french, pair.French)
	}
	random := rand.New(rand.NewPCG(1, 1))
	seen := map[string]bool{}
	var rows strings.Builder
	for _, word := range vocab.New(strings.Fields(french.String())).Tokens() {
		if !seen[word] {
			seen[word] = true
			fmt.Fprintln(&rows, word, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		}
	}
	source = testenv.File(t, "en", []byte(english.String()))
	target = testenv.File(t, "fr", []byte(french.String()))
	vectors = testenv.File(t, "vectors", fmt.Appendf(nil, "%d 3\n%s", len(seen), &rows))
	return source, target, vectors
}

// LengthLabels writes a factor's file that labels each word of source with its length, and short words with none.
func LengthLabels(t testing.TB, source string) string {
	var labels strings.Builder
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(source)))) {
		for word := range strings.FieldsSeq(line) {
			if len(word) < 3 {
				labels.WriteString("- ")
			} else {
				fmt.Fprint(&labels, len(word), " ")
			}
		}
		labels.WriteString("\n")
	}
	return Write(t, source+".length", labels.String())
}
