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

func TestARunOfTheFirstReleaseKeepsThePairsThatItHad(t *testing.T) {
	// Each table comes with the two sides that the first release took from it.
	for _, c := range []struct{ name, content, source, target string }{
		{"a.tmx", unit("line<ph>&lt;br/></ph>two &#xD83D;&#xDCD6;"), "linetwo \ufffd\ufffd", "x"},
		{"a.csv", "My corpus,\nfrench,english\nle,the\n", "french\nle", "english\nthe"},
		{"a.tsv", "eng\tfra\ta\tb\neng\tfra\tc\td\n", "eng\neng", "fra\nfra"},
		{"a.jsonl", `{"en":"\ud83d","fr":"x"}`, "\ufffd", "x"},
	} {
		earlier, _ := mustRead(t, twice(t, c.source, c.target))
		o := tableOptions(t, c.name, c.content)
		for _, o.Resumed = range []string{"", "another run's"} {
			if fresh, _, err := read(t, o); err == nil && fresh.Checksum == earlier.Checksum {
				t.Errorf("%s: a new run misreads it too", c.name)
			}
		}
		o.Resumed = earlier.Checksum
		resumed, notes := mustRead(t, o)
		if resumed.Checksum != earlier.Checksum || !strings.Contains(notes, "an earlier nmtx started this run") {
			t.Errorf("%s: %s", c.name, notes)
		}
	}
}

func TestAUnitWithAnInvalidCharacterIsDroppedAndCounted(t *testing.T) {
	_, notes := mustRead(t, tableOptions(t, "a.tmx", unit("a&#xB;")+unit("b")))
	if !strings.Contains(notes, "kept 1,") || !strings.Contains(notes, "and 1 with an invalid character") {
		t.Error(notes)
	}
}
