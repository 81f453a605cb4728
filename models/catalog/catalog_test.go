package catalog

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

func TestParsePair(t *testing.T) {
	for name, want := range map[string]Pair{
		"en-pt": {"en", "pt"}, "en-pt-BR": {"en", "pt-BR"}, "pt-BR-fr": {"pt-BR", "fr"}, "pt-br-en": {"pt-BR", "en"},
		"zh-Hant-en": {"zh-Hant", "en"}, "EN-ZT": {"en", "zh-Hant"}, "en_GB-fre": {"en-GB", "fr"},
		"en": {}, "en-": {}, "-": {}, "model.onnx": {}, "runs/en-pt": {}, "en-pt.onnx": {}, "base-line": {},
	} {
		if got, err := ParsePair(name); got != want || (err != nil) != (want == Pair{}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestChoose(t *testing.T) {
	var models []Model
	for name := range strings.FieldsSeq("en-GB-fr-FR* en-pt-BR* en-fr en-pt pt-en en-zh-Hans zh-Hant-en de-fr de-en") {
		pair, isOwn := strings.CutSuffix(name, "*")
		models = append(models, Model{Pair: testenv.Must(ParsePair(pair)), Own: isOwn})
	}
	for pair, want := range map[Pair]string{
		{"en", "fr"}:    "en-GB-fr-FR*",
		{"en", "fr-CA"}: "en-fr",
		{"en", "pb"}:    "en-pt-BR*",
		{"en", "pt-PT"}: "en-pt",
		{"de", "fr"}:    "de-fr",
		{"de", "zh-CN"}: "de-en en-zh-Hans",
		{"zt", "zh"}:    "zh-Hant-en en-zh-Hans",
		{"en", "zh-TW"}: "",
		{"zh", "en"}:    "",
		{"pt", "pt-BR"}: "",
		{"fr", "de"}:    "",
	} {
		if got := names(Choose(models, pair)); got != want {
			t.Errorf("%s: got %q, want %q", pair, got, want)
		}
	}
}

func TestAnAddedModelWinsUntilItIsRemoved(t *testing.T) {
	store := newMock(t, "en pt").store()
	used := func() Model { return testenv.Must(store.Direct(t.Context(), "en", "pt")) }
	fetched := used()
	first, second := ownModel(t, 1, "en", "pt"), ownModel(t, 2, "eng", "PT")
	testenv.Must(store.Add(first, false))
	_, err := store.Add(second, false)
	testenv.ExpectError(t, err, "already your model for en-pt", "Overwrite")
	holds := func(path string) bool {
		return bytes.Equal(testenv.Must(os.ReadFile(used().Path)), testenv.Must(os.ReadFile(path)))
	}
	if !holds(first) {
		t.Error("the first model is not used")
	}
	if testenv.Must(store.Add(second, true)); !holds(second) {
		t.Error("the second model is not used")
	}
	if removed := testenv.Must(store.Remove(Pair{"en", "pt"})); !removed.Own || used() != fetched {
		t.Errorf("removed %v, and %v is used", removed, used())
	}
	testenv.Must(store.Remove(Pair{"en", "pt"}))
	_, err = store.Remove(Pair{"en", "pt"})
	testenv.ExpectError(t, err, "no model for en-pt is installed")
}

func TestAnyFileInTheFolderCountsAndADamagedOneIsNamed(t *testing.T) {
	m := newMock(t)
	whole := testenv.Must(os.ReadFile(ownModel(t, 1, "en", "de")))
	m.dir = filepath.Dir(testenv.File(t, "legal.onnx", whole))
	cut := filepath.Join(m.dir, "cut.onnx")
	if err := os.WriteFile(cut, whole[:len(whole)/2], 0o666); err != nil {
		t.Fatal(err)
	}
	if got := names(testenv.Must(m.store().Installed())); got != "en-de*" || !strings.Contains(m.notes[0], "cut.onnx") {
		t.Errorf("got %s, and the notes %q", got, m.notes)
	}
	_, err := m.store().Add(cut, true)
	testenv.ExpectError(t, err, "cut.onnx")
	_, err = m.store().Add(ownModel(t, 1, "../x", "de"), false)
	testenv.ExpectError(t, err, "not language codes")
}
