package document

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nmtx/internal/format/parse"
	"nmtx/internal/testenv"
)

const samplePOT = `# A template.
msgid ""
msgstr ""
"Project-Id-Version: boats 1\n"
"Language: \n"
"Content-Type: text/plain; "
"charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. A button.
#| msgid "Sails"
msgctxt "verb"
msgid "_Sail"
msgstr ""

#, c-format
msgid "One boat"
msgid_plural ""
"%d "
"boats"
msgstr[0] ""
msgstr[1] ""

msgid "_Oar"
msgstr "_Rame"

#, fuzzy
msgid "Mast"
msgstr "Mat"

#, fuzzy, c-format
#~ msgid "Gone"
#~ msgstr ""

msgid "\n\t\"Deck\"\n"
msgstr ""
`

func TestATemplateBecomesACatalogue(t *testing.T) {
	d := mustParse(t, "a.pot", samplePOT)
	got := renderWith(t, d, lookUp(t, map[string]string{
		"Sail": "Mettre les voiles", "One boat": "Un bateau", "32 boats": "32 bateaux", `"Deck"`: `"Pont" \`,
	}))
	want := strings.NewReplacer(
		`Language: \n`, `Language: fr\n`,
		"\"\n\"charset=CHARSET", "charset=UTF-8",
		"INTEGER; plural=EXPRESSION", "2; plural=(n > 1)",
		"#| msgid", "#, fuzzy\n#| msgid",
		"Sail\"\nmsgstr \"", "Sail\"\nmsgstr \"Mettre le_s voiles",
		"#, c-format", "#, fuzzy, c-format",
		`[0] "`, `[0] "Un bateau`,
		`[1] "`, `[1] "%d bateaux`,
		`msgid "\n`, "#, fuzzy\n"+`msgid "\n`,
	).Replace(samplePOT) + `"\n"` + "\n" + `"\t\"Pont\" \\\n"` + "\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if want := []parse.Pair{{Source: "Oar", Target: "Rame", Line: 24}}; !slices.Equal(d.Pairs, want) {
		t.Errorf("got the pairs %v", d.Pairs)
	}
	if again := renderWith(t, mustParse(t, "a.po", got), capitals); again != got {
		t.Errorf("a second run gave\n%s", again)
	}
}

// poEntryText returns an entry that has no translation. The plural may be "".
func poEntryText(flags, singular, plural string) string {
	if plural == "" {
		return fmt.Sprintf("#, %s\nmsgid %q\nmsgstr \"\"\n\n", flags, singular)
	}
	return fmt.Sprintf("#, %s\nmsgid %q\nmsgid_plural %q\nmsgstr[0] \"\"\n\n", flags, singular, plural)
}

// A poEntry is an entry as the tests read it, independently of the parser.
type poEntry struct {
	key          string // its context, source and plural
	fuzzy        bool
	translations []string
}

var (
	poString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	poItem   = regexp.MustCompile(`#.*|([a-z_]+)(?:\[\d+\])?((?:\s*` + poString.String() + `)+)`)
)

// poEntries returns the entries of a valid file, without its header.
func poEntries(file string) []poEntry {
	entries := []poEntry{{}}
	for _, item := range poItem.FindAllStringSubmatch(file, -1) {
		value := ""
		for _, quoted := range poString.FindAllString(item[2], -1) {
			unquoted, err := strconv.Unquote(quoted)
			if err != nil {
				unquoted = quoted
			}
			value += unquoted
		}
		if item[1] != "msgstr" && len(entries[len(entries)-1].translations) > 0 {
			entries = append(entries, poEntry{})
		}
		switch e := &entries[len(entries)-1]; item[1] {
		case "":
			e.fuzzy = e.fuzzy || strings.HasPrefix(item[0], "#,") && strings.Contains(item[0], "fuzzy")
		case "msgstr":
			e.translations = append(e.translations, value)
		case "msgid":
			e.key += value
		default:
			e.key += item[1] + value
		}
	}
	return slices.DeleteFunc(entries, func(e poEntry) bool { return e.key == "" || e.key == "msgid_plural" })
}

func (e poEntry) isTranslated() bool { return strings.Join(e.translations, "") != "" }

// lastTranslations returns the msgstr values of a file's last entry.
func lastTranslations(file string) []string {
	entries := poEntries(file)
	return entries[len(entries)-1].translations
}

func TestMessagesKeepTheirArgumentsAndLayout(t *testing.T) {
	type known = map[string]string
	cases := []struct {
		flag, id, want string
		known          known
	}{
		{"c-format", "%s is 5%% of %d", "%s, 5 %% de %d %%s", known{"%s is 5% of %d": "%s, 5 % de %d %s"}},
		{"c-format", "%s's %s: %m", "%2$s de %1$s : %m", known{"%s's %s: %m": "²%s de %s : %m"}},
		{
			"c-format", "%.*s in %d\nby %c", "%3$d : %2$.*1$s\npar %4$c",
			known{"%.*s in %d": "%d : %.*s", "by %c": "par %c"},
		},
		{"python-format", "%s has %d", "%s pour %d", known{"%s has %d": "%d pour %s"}},
		{"python-format", "%(a)s has %(b)d", "%(b)d à %(a)s", known{"%(a)s has %(b)d": "%(b)d à %(a)s"}},
		{"c++-format", "{}'s {:>5} file", "{1:>5} de {0}", known{"{}'s {:>5} file": "{:>5} de {}"}},
		{"rust-format", "{} has {n} {:?}", "{1:?} {n} à {0}", known{"{} has {n} {:?}": "{:?} {n} à {}"}},
		{"python-brace-format", "{}'s {} file", "{1} de {0}", known{"{}'s {} file": "²{} de {}"}},
		{"go-format", "%v has %5.1f%%", "%5.1[2]f %% à %[1]v", known{"%v has %5.1f%": "%5.1f % à %v"}},
		{"java-printf-format", "%s has %d%n", "%2$d à %1$s%n", known{"%s has %d%n": "%d à %s%n"}},
		{"python-brace-format", "{{a}} {b}", "{b} {{", known{"{a} {b}": "{b} {"}},
		{"java-format", "It''s {0}", "C''est {0} (", known{"It's {0}": "C'est {0} {"}},
		{"qt-format", "Page %1", "%1 0 % 2", known{"Page %1": "%10 %2"}},
		{"kde-kuit-format", "<b>Few</b>", "<b>Peu</b> &lt; 3", known{"<b>Few</b>": "</b>Peu<b> < 3"}},
		{"no-c-format", "5% off", "-5 %", known{"5% off": "-5 %"}},
		{"no-wrap", "\x1b[1mDone\x1b[0m", "\x1b[1mFini\x1b[0m", known{"Done": "Fini"}},
		{"c-format", "5%", "", nil},
		{"no-wrap", "default:LTR", "", nil},
		{"unheard-of-format", "Boat", "", nil},
		{
			"no-wrap", "  -a, --all   list all the boats that are\n              in the harbour\n  -q   be quiet\n",
			"  -a, --all   lister tous les bateaux qui\n              sont dans le port\n  -q   se taire\n",
			known{"list all the boats that are in the harbour": "lister tous les bateaux qui sont dans le port",
				"be quiet": "se taire"},
		},
		{"no-wrap", "Save &As", "Enregistrer sous && &ainsi", known{"Save As": "Enregistrer sous & ainsi"}},
		{"no-wrap", "_Open...", "開く(_O)...", known{"Open...": "開く..."}},
		{"no-wrap", "R&D user_id", "R&D user_id !", known{"R&D user_id": "R&D user_id !"}},
	}
	for _, c := range cases {
		out := renderWith(t, mustParse(t, "a.po", poEntryText(c.flag, c.id, "")), lookUp(t, c.known))
		if got := lastTranslations(out); got[0] != c.want {
			t.Errorf("%q: got %q, want %q", c.id, got[0], c.want)
		}
	}
}

func TestPluralFormsAreThoseOfTheTargetLanguage(t *testing.T) {
	cases := []struct{ language, singular, want string }{
		{"de", "a cat", "A CAT|%d CATS"},
		{"ja", "%d cat", "%d CATS"},
		{"ru", "%d cat", "%d CAT|%d CATS|%d CATS"},
		{"ru-RU", "a cat", "%d CATS|%d CATS|%d CATS"},
		{"ar", "a cat", "%d CATS|A CAT|%d CATS|%d CATS|%d CATS|%d CATS"},
	}
	for _, c := range cases {
		file := []byte(poEntryText("c-format", c.singular, "%d cats"))
		out := renderWith(t, testenv.Must(parseAs("a.po", file, Options{TargetLang: c.language})), capitals)
		if got := strings.Join(lastTranslations(out), "|"); got != c.want {
			t.Errorf("%s: got %q", c.language, got)
		}
	}
	entry := poEntryText("c-format", "%d cat", "%d cats")
	withRule := func(rule string) (*Document, error) {
		header := "msgid \"\"\nmsgstr \"Plural-Forms: " + rule + "\"\n\n"
		return parseAs("a.po", []byte(header+entry), Options{TargetLang: "tlh"})
	}
	out := renderWith(t, testenv.Must(withRule("nplurals=2; plural=!(n-1);")), capitals)
	if got := strings.Join(lastTranslations(out), "|"); got != "%d CATS|%d CAT" {
		t.Errorf("got %q", got)
	}
	for rule, cause := range map[string]string{
		"": `"tlh" are unknown`, "nplurals=2; plural=n;": "form 2 for n = 2", "nplurals=2; plural=(n;": "of the form",
	} {
		_, err := withRule(rule)
		testenv.ExpectError(t, err, "a.po:1: ", cause)
	}
}

func TestEveryPluralFormIsAPair(t *testing.T) {
	const entry = "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"x\"\nmsgstr[1] \"y\"\nmsgstr[2] \"z\"\n"
	for language, want := range map[string]string{"ru": "a=x b=z b=y* ", "de": "a=x* b=z* b=y* "} {
		got := ""
		for _, p := range testenv.Must(parseAs("a.po", []byte(entry), Options{TargetLang: language})).Pairs {
			got += p.Source + "=" + p.Target + map[bool]string{true: "*"}[p.Plural] + " "
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", language, got, want)
		}
	}
}

func TestALatin1CatalogueBecomesUTF8AndGivesItsPairs(t *testing.T) {
	const file = "msgid \"\"\r\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\r\n\r\n" +
		"msgid \"a\\nkey\"\r\nmsgid_plural \"keys\"\r\nmsgstr[0] \"cl\xe9\"\r\nmsgstr[1] \"cl\xe9s\""
	d := mustParse(t, "a.po", file)
	want := []parse.Pair{{Source: "a key", Target: "clé", Line: 4}, {Source: "keys", Target: "clés", Line: 5}}
	if !slices.Equal(d.Pairs, want) {
		t.Errorf("got %v", d.Pairs)
	}
	const header = "UTF-8\\n\"\r\n\"Language: fr\\n\"\r\n\"Plural-Forms: nplurals=2; plural=(n > 1);"
	if got := renderWith(t, d, identity); got != strings.NewReplacer("ISO-8859-1", header, "\xe9", "é").Replace(file) {
		t.Errorf("got %q", got)
	}
}

// everyDialect returns a template with messages in each kind of format string.
func everyDialect() string {
	samples := []struct{ names, first, second string }{
		{"c objc awk perl javascript php tcl python lua elisp librep object-pascal", "%s", "%d"},
		{"gcc-internal gfc-internal java-printf ruby boost", "%s", "%d"},
		{"c", "%-*.*s", "%<PRIu64>"}, {"c php", "%1$s", "%2$d"}, {"python", "%(a)s", "%(n)d"},
		{"ruby", "%{a}", "%<n>d"},
		{"smalltalk ycp qt kde kde-kuit", "%1", "%2"}, {"kde-kuit", "<b>%1</b> &amp;", "<i>%2</i>"},
		{"qt-plural", "it", "%n"}, {"boost", "%1%", "%2%"}, {"csharp java python-brace", "{0}", "{1}"},
		{"python-brace perl-brace", "{a}", "{n}"}, {"sh", "$a", "${n}"}, {"lisp scheme", "~a", "~d"},
	}
	var file strings.Builder
	for i, s := range samples {
		for name := range strings.FieldsSeq(s.names) {
			plural := s.first + " has " + s.second + " cats\n"
			singulars := []string{strings.Replace(plural, "cats", "cat", 1), s.first + " has a cat\n", "A cat\n"}
			for j, singular := range singulars {
				context := fmt.Sprintf("%s-format\nmsgctxt \"%[1]s %d %d\"", name, i, j)
				file.WriteString(poEntryText(context, singular, plural))
			}
		}
	}
	return file.String()
}

func TestMsgfmtAcceptsWhateverTheModelWrites(t *testing.T) {
	if _, err := exec.LookPath("msgfmt"); err != nil {
		t.Skip("needs gettext's msgfmt")
	}
	file := []byte(everyDialect())
	for i, language := range strings.Fields("id af fa is lv ga ro lt be cs pl sl ar") {
		d := testenv.Must(parseAs("a.pot", file, Options{TargetLang: language}))
		for seed := range uint64(3) {
			out := renderWith(t, d, hostileWith(seed+uint64(3*i)))
			msgfmt := exec.Command("msgfmt", "--check", "--use-fuzzy", "-o", filepath.Join(t.TempDir(), "a.mo"), "-")
			msgfmt.Stdin = strings.NewReader(out)
			if said, err := msgfmt.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s\n%s", language, err, said, out)
			}
			for _, e := range expectSameMessages(t, string(file), out) {
				if !e.isTranslated() {
					t.Fatalf("%s has no translation", e.key)
				}
			}
		}
	}
}

func TestJumbledMessagesKeepTheirDirectivesAndEnds(t *testing.T) {
	pieces := []string{
		"%s", "%d", "% d", "%%", "%m", "_Open", "&Go", "a rather long stretch of words", "語", "\n", "\t", " ", "  ",
		"\u00a0", "\"", "\\", ".", ",", "-a",
	}
	directives := func(message string) int { return strings.Count(strings.ReplaceAll(message, "%%", ""), "%") }
	ends := func(s string) [2]bool { return [2]bool{strings.HasPrefix(s, "\n"), strings.HasSuffix(s, "\n")} }
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(500) {
		id := jumble(random, pieces)
		file := "#, c-format\nmsgid " + strings.ReplaceAll(strconv.Quote(id), `\u00a0`, "\u00a0") + "\nmsgstr \"\"\n"
		got := lastTranslations(renderWith(t, mustParse(t, "a.po", file), hostileWith(seed)))[0]
		if directives(got) != directives(id) || ends(got) != ends(id) {
			t.Fatalf("seed %d: %q became %q", seed, id, got)
		}
	}
}

// expectSameMessages checks that after has the messages and the translations of before, and returns its entries.
func expectSameMessages(t *testing.T, before, after string) []poEntry {
	same := func(a, b poEntry) bool {
		kept := slices.Equal(a.translations, b.translations) && a.fuzzy == b.fuzzy
		return a.key == b.key && (kept || !a.isTranslated() && b.fuzzy)
	}
	entries := poEntries(after)
	if !slices.EqualFunc(poEntries(before), entries, same) {
		t.Fatalf("other messages in\n%s", after)
	}
	return entries
}

func FuzzPO(f *testing.F) {
	f.Add(samplePOT, uint64(1))
	f.Add(poEntryText("c-format, python-brace-format", "E&xit {a}  %s", "&Go %d\t%*s {}"), uint64(1))
	f.Fuzz(func(t *testing.T, data string, seed uint64) {
		d, err := parseAs("a.po", []byte(data), englishToFrench)
		if err != nil {
			return
		}
		expectSameMessages(t, d.source.Text, renderWith(t, d, hostileWith(seed)))
		once := renderWith(t, d, identity)
		again := testenv.Must(parseAs("a.po", []byte(once), Options{TargetLang: "fr", Encoding: "utf-8"}))
		if twice := renderWith(t, again, identity); twice != once {
			t.Fatalf("got\n%s\nand then\n%s", once, twice)
		}
	})
}
