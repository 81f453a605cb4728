package token

import (
	"os"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// corpora lists the public files to measure on, and the least share of their lines, in percent,
// that must match sacremoses and that must survive a round trip.
var corpora = []struct {
	path, lang       string
	agree, roundTrip float64
}{
	{"multi30k/valid.en", "en", 99, 99},
	{"multi30k/valid.fr", "fr", 99, 99},
	{"europarl/valid.en.gz", "en", 99, 99},
	{"europarl/valid.fr.gz", "fr", 99, 92},
}

// sacremoses prints, for each line, its tokens and then their detokenized form.
const sacremoses = `
import sys
from sacremoses import MosesDetokenizer, MosesTokenizer
tokenizer, detokenizer = MosesTokenizer(sys.argv[1]), MosesDetokenizer(sys.argv[1])
for line in sys.stdin:
    tokens = tokenizer.tokenize(line, escape=False)
    print(" ".join(tokens))
    print(detokenizer.detokenize(tokens, unescape=False))
`

func corpus(t testing.TB, path string) []string {
	t.Helper()
	lines, err := lines.ReadLines(testenv.Data(t, path), "")
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// tidy returns the most that a round trip can restore: the line normalized, with single spaces.
func tidy(line string) string { return strings.Join(strings.Fields(normalize(line)), " ") }

// percentEqual returns the share of equal lines, and logs the others if NMTX_DIFF is set.
func percentEqual(t *testing.T, got, want []string) float64 {
	t.Helper()
	equal := 0
	for i := range want {
		if got[i] == want[i] {
			equal++
		} else if os.Getenv("NMTX_DIFF") != "" {
			t.Logf("line %d\n got: %s\nwant: %s", i+1, got[i], want[i])
		}
	}
	return 100 * float64(equal) / float64(len(want))
}

func TestCorporaSurviveARoundTrip(t *testing.T) {
	for _, c := range corpora {
		t.Run(c.path, func(t *testing.T) {
			tok := moses(t, c.lang)
			var got, want []string
			for _, line := range corpus(t, c.path) {
				got = append(got, tok.Detokenize(tok.Tokenize(line)))
				want = append(want, tidy(line))
			}
			percent := percentEqual(t, got, want)
			t.Logf("%.2f%% of %d lines come back", percent, len(want))
			if percent < c.roundTrip {
				t.Errorf("want at least %v%%", c.roundTrip)
			}
		})
	}
}

func TestCorporaAgreeWithSacremoses(t *testing.T) {
	for _, c := range corpora {
		t.Run(c.path, func(t *testing.T) {
			lines := corpus(t, c.path)
			for i := range lines {
				lines[i] = tidy(lines[i])
			}
			out := testenv.Python(t, []byte(strings.Join(lines, "\n")+"\n"), "-c", sacremoses, c.lang)
			theirs := strings.Split(strings.ReplaceAll(string(out), "\r\n", "\n"), "\n")
			if len(theirs) != 2*len(lines)+1 {
				t.Fatalf("sacremoses printed %d lines for %d", len(theirs)-1, len(lines))
			}
			tok := moses(t, c.lang)
			var got, want []string
			restored := 0
			for i, line := range lines {
				got = append(got, strings.Join(tok.Tokenize(line), " "))
				want = append(want, theirs[2*i])
				if theirs[2*i+1] == line {
					restored++
				}
			}
			percent := percentEqual(t, got, want)
			t.Logf("%.2f%% of %d lines have the same tokens; sacremoses brings back %.2f%%",
				percent, len(lines), 100*float64(restored)/float64(len(lines)))
			if percent < c.agree {
				t.Errorf("want at least %v%%", c.agree)
			}
		})
	}
}

func BenchmarkTokenize(b *testing.B) {
	for _, c := range corpora {
		b.Run(c.path, func(b *testing.B) {
			tok, lines := moses(b, c.lang), corpus(b, c.path)
			b.SetBytes(int64(len(strings.Join(lines, "\n"))))
			for b.Loop() {
				for _, line := range lines {
					tok.Tokenize(line)
				}
			}
		})
	}
}
