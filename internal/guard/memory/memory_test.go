package memory

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
)

// find returns what a memory of one pair gives for a text, or "" if it leaves the text to the model.
func find(lang, source, target, text string) string {
	m := testenv.Must(FromPairs(lang, []Pair{{Source: source, Target: target}}))
	match, _ := Stack{m}.Find(Query{Text: plain(text)})
	return match.Text.String
}

func TestAMatchIsFittedOrLeftToTheModel(t *testing.T) {
	for _, c := range [][5]string{ // language, source, target, text, result
		{"fr", " Open\n", "Ouvrir\u00a0 %z \n", " Open\n", "Ouvrir\u00a0 %z \n"},
		{"fr", "Open", "Ouvrir", "open", ""},
		{"fr", "Open", "Ouvrir", "  Open\n", "  Ouvrir\n"},
		{"fr", "Open the\nfile", "Ouvrir le\nfichier", "Open the file", "Ouvrir le fichier"},
		{"fr", "Open the file", "Ouvrir le fichier", "Open the\nfile", ""},

		// Placeholders and tags.
		{"fr", "Delete %s", "Supprimer %s", "Delete {name}", "Supprimer {name}"},
		{"fr", "%1's %2", "%2 de %1", "{user}'s {file}", "{file} de {user}"},
		{"fr", "%s's %d", "%2$d de %1$s", "%1's %2", "%2 de %1"},
		{"fr", "%1's %2", "%2 de %1", "%s's %s", ""}, // the arguments would change places
		{"fr", "{a} to {b}", "{a} vers {b}", "{b} to {a}", "{b} vers {a}"},
		{"fr", "%d file", "un fichier", "%1 file", ""},
		{"fr", "See <b>it</b>", "<b>Le</b> voir", `See <a href="x">it</a>`, `<a href="x">Le</a> voir`},
		{"fr", "A &amp; B", "A &amp; b", "A %s B", ""},
		{"fr", "Is {n, plural, one {on} other {on}}", "Est {n, plural, one {on} other {on}}",
			"Is {n, plural, one {off} other {off}}", ""},

		// Numbers.
		{"fr", "Wait 5 days", "Attendez 5 jours", "Wait 30 days", "Attendez 30 jours"},
		{"fr", "Wait 5 days", "Attendez cinq jours", "Wait 30 days", ""},
		{"fr", "Wait 5 days", "Attendez 5 jours", "Wait 2.5 days", ""},
		{"fr", "May 2", "2 mai", "May 1", ""},
		{"fr", "At 12 PM", "À 12 h", "At 3 PM", ""},
		{"fr", "Walk 5 miles", "Marchez 5 milles (8 km)", "Walk 9 miles", ""},
		{"fr", "On 3/4", "Le 4/3", "On 5/6", "Le 6/5"},
		{"fr", "On 3/3", "Le 3/3", "On 5/6", ""},
		{"fr", "Needs 1.2.3", "Requiert 1.2.3", "Needs 2.0.1", "Requiert 2.0.1"},
		{"fr", "Play MP3", "Lire le MP3", "Play MP4", ""},
		{"fr", "Wait 5 days", "Attendez 5 jours", "Wait %d days", ""},
		{"ru", "5 files", "5 файлов", "12 files", "12 файлов"},
		{"ru", "5 files", "5 файлов", "22 files", ""},
		{"it", "By 5%", "Del 5%", "By 8%", ""},
		{"tr", "At page 5", "Sayfa 5'te", "At page 6", ""},
		{"ja", "5 files", "5個のファイル", "7 files", "7個のファイル"},

		// Accelerators.
		{"fr", "&Open", "Ou&vrir", "Open", "Ouvrir"},
		{"fr", "&Open", "Ou&vrir", "O&pen", "Ou&vrir"},
		{"fr", "&Open", "Ou&vrir", "_Open", "Ou_vrir"},
		{"fr", "Open", "Ouvrir", "&Open", "&Ouvrir"},
		{"ja", "&Open...", "開く(&O)...", "Open", "開く"},
		{"fr", "&Cut and go", "&Couper && aller", "Cut and go", ""},
		{"fr", "id", "identifiant", "_id", ""},
		{"fr", "filename", "nom du fichier", "file_name", ""},
		{"fr", "QA", "AQ", "Q&A", ""},

		// The last punctuation.
		{"fr", "Name", "Nom", "Name:", "Nom\u00a0:"},
		{"fr", "Name:", "Nom\u00a0:", "Name…", "Nom…"},
		{"pt", "It is done.", "Está feito.", "It is done", "Está feito"},
		{"pt", "Save it", "Salvar", "Save it?", "Salvar?"},
		{"pt", "Save it?", "Deseja salvar?", "Save it", ""},
		{"ja", "Save it", "保存する", "Save it?", ""},
		{"zh", "Name", "名称", "Name:", "名称："},
		{"es", "Done.", "Hecho.", "Done!", "¡Hecho!"},
		{"es", "Save it?", "¿Guardarlo?", "Save it", "Guardarlo"},
		{"fr", "No.", "N°", "No", ""},
		{"pt", "Settings", "Config.", "Settings:", ""},

		{"pt", "&Copy 5 files to %1...", "Cop&iar 5 arquivos para %1...", "Copy 7 files to {0}:",
			"Copiar 7 arquivos para {0}:"},
	} {
		if got := find(c[0], c[1], c[2], c[3]); got != c[4] {
			t.Errorf("%q from %q, %q: got %q, want %q", c[3], c[1], c[2], got, c[4])
		}
	}
}

func TestTheContextThenTheMemoryThenTheCountDecides(t *testing.T) {
	upper := testenv.Must(FromPairs("ru", []Pair{
		{Source: "Open", Target: "a"}, {Source: "Open", Target: "a", File: "f", Line: 2}, {Source: "Open", Target: "b"},
		{Source: "Shut:", Target: "c:"}, {Source: "Shut:", Target: "g:"},
		{Source: "%d files", Target: "%d few", Category: "few"},
		{Source: "%d files", Target: "%d many", Category: "many"},
	}))
	lower := testenv.Must(FromPairs("ru", []Pair{
		{Source: "Open", Target: "d", Context: "state"}, {Source: "Shut", Target: "e"},
	}))
	for _, c := range []struct {
		text, context, category string
		want                    string
	}{
		{"Open", "", "", "a false f:2"},
		{"Open", "menu", "", "a false f:2"},
		{"Open", "state", "", "d false "},
		{"Shut", "", "", "e false "},
		{"Shut:", "", "", "g: false "},
		{"Open...", "", "", "a... true f:2"},
		{"%d files", "", "few", "%d few false "},
		{"%1 files", "", "many", "%1 many true "},
		{"%d files", "", "one", " false "},
		{"%d files", "", "", " false "},
	} {
		match, _ := Stack{nil, upper, lower}.Find(Query{Text: plain(c.text), Context: c.context, Category: c.category})
		if got := fmt.Sprint(match.Text.String, " ", match.Fitted, " ", match.Place); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

// segment makes a text from parts. One that starts with ( or ) is an end of a pair, and one with = stands alone.
func segment(parts ...string) markup.Text {
	var b markup.Builder
	for _, part := range parts {
		switch part[0] {
		case '(':
			b.Open(part[1:])
		case ')':
			b.Close(part[1:])
		case '=':
			b.Standalone(part[1:])
		default:
			b.Plain(part)
		}
	}
	return b.Text()
}

func TestASegmentGetsExactlyItsMarks(t *testing.T) {
	for _, c := range []struct {
		source, target string
		text           markup.Text
		want           string
	}{
		{"A **red** car", "Une voiture **rouge**", segment("A ", "(**", "red", ")**", " car"), "Une voiture **rouge**"},
		{"A <b>red</b> car", "Une voiture <b>rouge</b>", segment("A ", "([", "red", ")](u)", " car"),
			"Une voiture [rouge](u)"},
		{"%s's %d", "%2$d de %1$s", segment("=%s", "'s ", "=%d"), "%d de %s"}, // the format numbers them again
		{"5 cars", "5 voitures", segment("=32", " cars"), "32 voitures"},
		{"A <b>red</b> car", "Une voiture rouge", segment("A ", "(<b>", "red", ")</b>", " car"), ""},
		{"A car", "Une <i>voiture</i>", segment("A car"), ""},
		{"Use %s", "Prenez %s ou %s", segment("Use ", "=%s"), ""},
	} {
		m := testenv.Must(FromPairs("fr", []Pair{{Source: c.source, Target: c.target}}))
		match, found := Stack{m}.Find(Query{Text: c.text, Marked: true})
		if match.Text.String != c.want || found && markup.Check(c.text, match.Text) != nil {
			t.Errorf("%q: got %v, want %q", c.text.String, match.Text, c.want)
		}
	}
}

// Each template is its own oracle: filled with other values, its two sides are still a right pair.
func TestAFittedTranslationEqualsTheFilledTemplate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(all ...string) string { return all[random.IntN(len(all))] }
	fill := func() (source, target string) {
		value := func(n int) string { return fmt.Sprintf(pick("%%%d", "{%d}", "%%%d$s", "{{v%d}}"), n) }
		first, second, count := value(1), value(2), fmt.Sprint(2+random.IntN(500))
		ending := pick("", ".", ":", "...", "!")
		return "Send " + count + " files of " + first + " to " + second + ending,
			"Para " + second + ", envie " + count + " arquivos de " + first + ending
	}
	for range 300 {
		source, target := fill()
		text, want := fill()
		if got := find("pt", source, target, text); got != want {
			t.Fatalf("%q from %q: got %q", text, source, got)
		}
	}
}

func TestAStoredMemoryKeepsItsPairsAndNoPath(t *testing.T) {
	pair := Pair{Source: "a <b>\n\x00", Target: "\"b\"", Context: "k", Category: "one", File: "/a/private.tmx", Line: 9}
	m := testenv.Must(FromPairs("fr", []Pair{pair}))
	stored := testenv.Must(Decode(m.Encode(), "model.onnx", "fr"))
	pair.File, pair.Line = "model.onnx", 1
	if stored.pair(1) != pair || strings.Contains(m.Encode(), "private") ||
		(Stack{m}).Checksum() != (Stack{stored}).Checksum() {
		t.Errorf("got %v from %s", stored.pair(1), m.Encode())
	}
	_, err := Decode(`{"source":`, "model.onnx", "fr")
	testenv.ExpectError(t, err, "memory is damaged")
}

func FuzzFind(f *testing.F) {
	f.Add("&Copy 5 to %1...", "Cop&iar 5 para %1...", "Copy 7 to <x/>?", 10, 14)
	f.Fuzz(func(t *testing.T, source, target, text string, start, end int) {
		query := Query{Text: plain(text), Marked: true}
		if 0 <= start && start < end && end <= len(text) {
			query.Text.Marks = []markup.Mark{{Start: start, End: end, Kind: markup.Standalone, ID: 1}}
		}
		m := testenv.Must(FromPairs("es", []Pair{{Source: source, Target: target}}))
		if match, found := (Stack{m}).Find(query); found && markup.Check(query.Text, match.Text) != nil {
			t.Errorf("%v has other marks than %v", match.Text, query.Text)
		}
		if m.Len() == 1 && find("es", source, target, source) != target {
			t.Error("an exact match has changed")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	m := New("fr")
	for i := range 100_000 {
		_ = m.Add(Pair{Source: fmt.Sprintf("The file %%s has the name n%x.", i), Target: "Le fichier %s a un nom."})
	}
	for name, text := range map[string]string{
		"exact": "The file %s has the name nff.", "fitted": "The file %1 has the name nff", "none": "It has no name.",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Stack{m}.Find(Query{Text: plain(text)})
			}
		})
	}
}
