package sentencepiece

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// firefoxFile returns a real model of 32,000 pieces, with the rules of NFKC.
func firefoxFile(b *testing.B) []byte {
	packed := testenv.Must(os.ReadFile(testenv.Models(b, "firefox", "en-pt", "vocab.enpt.spm.gz")))
	return testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(packed)))))
}

func BenchmarkParse(b *testing.B) {
	file := firefoxFile(b)
	b.ReportAllocs()
	for b.Loop() {
		testenv.Must(Parse(file))
	}
}

func BenchmarkEncode(b *testing.B) {
	model := testenv.Must(Parse(firefoxFile(b)))
	text := testenv.Must(os.ReadFile(testenv.Data(b, "flores", "test.en")))
	lines := strings.Split(string(text), "\n")
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		for _, line := range lines {
			model.Encode(line)
		}
	}
}
