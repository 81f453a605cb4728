package importer

import (
	"os"
	"path/filepath"
	"testing"

	"nmtx/internal/testenv"
)

// readOPUS reads all of a published model but its weights.
func readOPUS(t *testing.T, folder string) (*textFiles, error) {
	f, _, err := readFamily(t.Context(), Folder(folder))
	if err != nil {
		t.Fatal(err)
	}
	return f.readText(t.Context(), Folder(folder), Options{})
}

func TestPublishedOPUSModelsGiveTheirLanguages(t *testing.T) {
	for _, c := range []struct {
		name, target string
		want         offer
	}{
		{"en-mg", "", offer{"en", "mg", ""}},
		{"zh-en", "", offer{"zh", "en", ""}},
		{"tc-big-fr-en", "en-GB", offer{"fr", "en", ""}},
		{"tc-big-en-pt-finetuned", "pt-BR", offer{"en", "pt-BR", ">>pob<<"}},
		{"tc-big-en-pt-finetuned", "pt", offer{"en", "pt", ">>por<<"}},
		{"tc-big-en-pt-finetuned", "pt-PT", offer{"en", "pt", ">>por<<"}},
	} {
		text := testenv.Must(readOPUS(t, testenv.Models(t, "opus-mt", c.name)))
		if got, err := text.offers.choose(Options{TargetLang: c.target}); got != c.want {
			t.Errorf("%s to %q: got %v, %v", c.name, c.target, got, err)
		}
	}
}

func TestAVocabularyThatDoesNotFitItsPiecesIsRefused(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(testenv.Models(t, "opus-mt", "tc-big-fr-en"))); err != nil {
		t.Fatal(err)
	}
	other := testenv.Must(os.ReadFile(testenv.Models(t, "opus-mt", "zh-en", "source.spm")))
	if err := os.WriteFile(filepath.Join(folder, "source.spm"), other, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := readOPUS(t, folder)
	testenv.ExpectError(t, err, "vocab.json", "pieces of source.spm", "do not belong together")
}
