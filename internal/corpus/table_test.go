package corpus

import (
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models"
)

func tableOptions(t *testing.T, name, content string) Options {
	files := Files{Table: testenv.File(t, name, []byte(content))}
	text := models.Text{Tokenizer: "space", SourceLang: "en", TargetLang: "fr", MaxLength: 5}
	return Options{Train: files, Valid: files, Text: text}
}

func unit(english string) string {
	return `<tu><tuv lang="en"><seg>` + english + `</seg></tuv><tuv lang="fr"><seg>x</seg></tuv></tu>`
}

func TestAUnitWithAnInvalidCharacterIsDroppedAndCounted(t *testing.T) {
	_, notes := mustRead(t, tableOptions(t, "a.tmx", unit("a&#xB;")+unit("b")))
	if !strings.Contains(notes, "kept 1,") || !strings.Contains(notes, "and 1 with an invalid character") {
		t.Error(notes)
	}
}
