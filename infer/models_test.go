package infer

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/internal/testenv"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// openWithPieces opens a random model that reads and writes the pieces of a tiny SentencePiece model.
// Its vocabulary numbers them in another order.
func openWithPieces(t *testing.T, o Options) (*Translator, *sentencepiece.Model) {
	file := testenv.Must(os.ReadFile("../internal/token/sentencepiece/testdata/rules.model"))
	encoder := testenv.Must(sentencepiece.Parse(file))
	var pieces []string
	for id := range int32(encoder.Size()) {
		if encoder.Kind(id) == sentencepiece.Normal {
			pieces = append(pieces, encoder.Piece(id))
		}
	}
	slices.Sort(pieces)
	model := testenv.Model(1, 8, 1, len(pieces))
	model.Source = vocab.New(pieces)
	model.Target = model.Source
	model.Text = models.Text{
		Tokenizer: "moses", SourceLang: "en", TargetLang: "fr", SourcePieces: file, TargetPieces: file, MaxTokens: 30,
	}
	return openFile(t, testenv.File(t, "model.onnx", export.Encode(model, export.Options{})), o), encoder
}

func TestPiecesAreTranslatedWithNBestAndLinks(t *testing.T) {
	translator, _ := openWithPieces(t, Options{NBest: 2, ReplaceUnknown: true})
	lines := []string{"The cat sees Zoë. The dog walks.", "▁", strings.Repeat("the house, ", 40), "水", ""}
	for i, got := range testenv.Must(translator.Translate(t.Context(), lines)) {
		for _, one := range append(got.NBest, got) {
			if (one.Text == "") != (lines[i] == "") || len(one.Links) != len(one.Words) {
				t.Errorf("%q: got %+v", lines[i], one)
			}
			if lines[i] != "▁" && (strings.Contains(one.Text, "▁") || strings.Contains(one.Text, "<unk>")) {
				t.Errorf("%q: got %q", lines[i], one.Text)
			}
		}
		if i == 0 && (len(got.NBest) != 2 || len(got.Source) != 9 || got.UnknownSource == 0) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAReferenceIsScoredAsItsOwnPieces(t *testing.T) {
	translator, encoder := openWithPieces(t, Options{})
	reference := "le chat,la rivière ?"
	var want []int32
	for _, piece := range encoder.Encode(reference) {
		want = append(want, translator.models[0].Model.Target.ID(piece.Text))
	}
	got := testenv.Must(translator.Score(t.Context(), []Line{
		{Text: "the cat", Reference: reference},
		{Text: "▁", Reference: reference},
		{Text: strings.Repeat("the ", 40), Reference: reference},
	}))
	if !slices.Equal(got[0].IDs, append(want, vocab.End)) || got[0].Score >= 0 || len(got[0].Links) != 6 {
		t.Errorf("got %+v, want the ids %v", got[0], want)
	}
	if !math.IsInf(got[1].Score, -1) || !math.IsInf(got[2].Score, -1) {
		t.Errorf("a source of no tokens scores %v, and one of too many %v", got[1].Score, got[2].Score)
	}
}
