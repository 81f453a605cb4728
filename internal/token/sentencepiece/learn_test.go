package sentencepiece

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// validTexts returns random texts that Learn takes, and that have no ▁.
func validTexts(count int, seed uint64) []string {
	texts := randomTexts(count, seed)
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(strings.ToValidUTF8(text, ""), spaceMark, "")
	}
	return texts
}

func learn(t *testing.T, lines []string, size int) []byte {
	return testenv.Must(Learn(t.Context(), slices.Values(lines), size))
}

func TestALearnedModelGivesEveryLineBack(t *testing.T) {
	for _, lines := range [][]string{validTexts(300, 1), {"a"}, {strings.Repeat("猫", 5000)}} {
		file := learn(t, lines, 400)
		m := testenv.Must(Parse(file))
		if m.Size() > 401 || !bytes.Equal(file, learn(t, lines, 400)) {
			t.Errorf("it has %d pieces, or differs when it is learned again", m.Size())
		}
		for _, text := range validTexts(500, 2) {
			var pieces []string
			for _, piece := range m.Encode(text) {
				pieces = append(pieces, piece.Text)
			}
			if got, _ := m.Decode(pieces); got != text {
				t.Fatalf("got %+q, want %+q", got, text)
			}
		}
	}
}

func TestGoogleReadsLearnedAndExtendedFilesAlike(t *testing.T) {
	compareWithGoogle(t, learn(t, validTexts(300, 1), 600), randomTexts(500, 2))
	extended := testenv.Must(AddPieces(fixture("rules"), []string{"한", "💻", "e"}))
	if _, found := testenv.Must(Parse(extended)).ID("💻"); !found {
		t.Error("a piece is missing")
	}
	compareWithGoogle(t, extended, randomTexts(500, 2))
}

func TestLearnedPiecesCutNewTextAsShortAsGooglesDo(t *testing.T) {
	read := func(folder, name string) []string {
		text := string(testenv.Must(os.ReadFile(testenv.Data(t, folder, name))))
		if strings.HasSuffix(name, ".ja") {
			text = strings.ReplaceAll(text, " ", "")
		}
		lines := strings.Split(text, "\n")
		return lines[:min(len(lines), 4000)]
	}
	for folder, language := range map[string]string{"multi30k": "fr", "tanaka": "ja"} {
		training, held := read(folder, "train."+language), read(folder, "valid."+language)
		length := func(file []byte) (pieces int) {
			m := testenv.Must(Parse(file))
			for _, line := range held {
				pieces += len(m.Encode(line))
			}
			return pieces
		}
		got := length(learn(t, training, 2500))
		want := length(trainWithGoogle(t, training, `{"vocab_size": 2500, "byte_fallback": true}`))
		t.Logf("%s: %d pieces, and Google's %d", folder, got, want)
		if float64(got) > 1.05*float64(want) {
			t.Errorf("%s: too many pieces", folder)
		}
	}
}
