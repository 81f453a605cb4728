package protect

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// testOptions describes a model that copies, reads Latin script, and knows one name and one acronym.
func testOptions() Options {
	return Options{
		SourceLang: "en", TargetLang: "fr", Copies: true,
		CanRead: func(r rune) bool { return r < '\u0250' && r != '~' && r != '£' || r == '’' },
		Rarity: func(word string) int {
			if word == "Paris" || word == "NASA" {
				return 1
			}
			return 2
		},
	}
}

func split(o Options, line string) Line { return New(o).Split(markup.Text{String: line}) }

func passagesOf(line Line) string {
	var texts []string
	for _, p := range line.Passages {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "|")
}

func TestEachKindOfPlaceholderIsFoundWhole(t *testing.T) {
	for _, kept := range []string{
		"%s", "%1$s", "%-10.3f", "%lld", "%.*s", "%<PRIu64>", "%(name)s", "%@", "%2$@", "%#@files@", "%1", "%L2", "%%",
		"%{name}", "%<name>s", "%PATH%", "%Y-%m-%d", "%s:%d", "%dx%d", "0x%x", "%d%%", "%1!s!",
		"{}", "{0}", "{0:N2}", "{name}", "{user.name!r:>{width}}", "{when, date, short}", "{ $user }",
		"{{name}}", "{{{html}}}", "{{ a | b }}", "${HOME}", "${a:-${b}}", "$HOME", "$(pwd)",
		"$NAME$", "$@", `$A = \pi r^2$`, "$$x+y$$", ":field", ":class:`a.B`", "[[Project plan]]", "*.png",
		`[contact-form id="12"]`, "[contact-form]", "[br /]", "yyyy-MM-dd", "MM/DD/YYYY", "dd/mm/yyyy", "MMM d, yyyy",
		"HH:mm:ss", "h:mm", "M/d/yy", "yyyy-MM-dd'T'HH:mm", `{{< ref "a.md" >}}`, "{% url 'a' %}", "{{ end.date }}",
		"km²", "#1234", "209μs", "H₂O", "<?php echo $a->b; ?>",
		"$t(key)", "#{name}", "@NAME@", "<%= name %>", `\(name)`, "<file>", "<x id='1'/>", "<code>a b</code>",
		"https://example.org/a?b=1&c=%20#d", "https://example.org/a_(b)", "www.example.org",
		"example.org/a", "example.com",
		"mailto:sam@example.org", "sam.lee+x@mail.example.org", "@sam", "@sam@example.org", "#topic",
		"/usr/bin/env", "~/.config", "../a/b.c", `C:\Program Files\nmtx\a.exe`, `\\host\share`, "src/main.go", "a.txt",
		"max_size", "--dry-run", "`go test ./...`", "``a ` b``", "`on'", "caf&Omega;", ":smile:", "你好", "Привет",
	} {
		line := split(testOptions(), "See "+kept+", then go.")
		if got := passagesOf(line); got != "See X1, then go." {
			t.Errorf("%s: the model reads %q", kept, got)
		}
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	for _, prose := range []string{
		"It rose 5% in May, 50%off, or 5%-10% of it.", "It costs $5.50, $20, US$5 or $3 million.", "R&D; Tom & Ann.",
		"Yes and/or no, at 5 km/h, on 1/2/2020.", "The U.S. met at 5 p.m., e.g. here...", "Wait--he said -- no.",
		"It is #1, at 10:30:15, if a < b and c > d.", "Type `a b' or `b c' now.", "Zoë met Muñoz.",
		"A set {a and b} is.", "<no current directory>",
		"The pen costs $5 and the book costs $20.", "He [sic] cut 5 mm, a bit (or two); so: no.",
	} {
		if line := split(testOptions(), prose); passagesOf(line) != prose || len(line.Passages[0].constraints) > 0 {
			t.Errorf("%q is read as %q", prose, passagesOf(split(testOptions(), prose)))
		}
	}
}

func TestWhatTheModelReads(t *testing.T) {
	o := testOptions()
	o.Patterns = []*regexp.Regexp{regexp.MustCompile(`Acme( Cloud)?|\[\[.*?\]\]|z*`)}
	for line, want := range map[string]string{
		" \tA dog runs. 😊 ":                       "A dog runs.",
		"Go 🇫🇷👩🏽‍💻1️⃣!":                           "Go !",
		"I ❤️ you":                                "I X1 you",
		"12,345.67 - %s <b>7</b> https://a.org/b": "",
		"Click <b>Save <i>all</i></b>.":           "Click Save all.",
		"Ask <b>%s</b> now":                       "Ask X1 now",
		"Tom &amp; Ann&nbsp;Lee":                  "Tom & Ann Lee",
		"<p>One</p><p>Two<br>Three<br>four</p>":   "One|Two|Three four",
		`Failed.\nTry\nagain`:                     "Failed.|Try again",
		"Found %d new files, %d page and 32 %s":   "Found 33 new files, 1 page and 32 X1",
		"Added %i Files to <b>%d</b> lists":       "Added 32 Files to 33 lists",
		"<b>%1 </b>is here":                       "X1 is here",
		"Is X1 or x 2 like %s?":                   "Is X1 or x 2 like X3?",
		"%sUsage of file%s here":                  "Usage of file here",
		"About ~5 km":                             "About ~5 km",
		"I DON'T SEE PARIS. NASA HAS %s, OK?":     "I don't see Paris. NASA has X1, OK?",
		"Use Acme Cloud at https://Acme.org/Acme": "Use X1 at X2",
		"See [[a %s b]] now":                      "See X1 now",

		"Got {n, plural, one {# file} other {# files of {user}}} here": "Got|1 file|32 files of X1|here",
		"{é, plural, =1.5 {Half} één {One}}":                           "Half|One",
		"Got {0,choice,0#no files|1#a file|1<{0} files} here":          "Got|no files|a file|32 files|here",
		"Your {% if paid %}paid{% else %}free{% endif %} account":      "Your|paid|free|account",
		"See {%- for a in b %}item {{ a }}{% endfor %}":                "See|item X1",
		"Be {{#if a}}good{{else}}bad{{/if}} or <% if a %>not<% end %>": "Be|good|bad|or|not",
		"Read :doc:`the guide <guide/index>` or `this <http://a.b>`_.": "Read the guide or this.",
		"Images (*.png *.jpg);;All files (*)":                          "Images|All files",

		"For example::":                        "For example",
		"Say [b]yes[/b] to %s:error":           "Say yes to X1:error",
		"## 1. Is it your network?":            "Is it your network?",
		"I. The parties":                       "The parties",
		"2.3) Open it":                         "Open it",
		"Add ½ cup, 2 ½ cups, 10⁶ cells":       "Add 1 cup, 32 cups, 33 cells",
		"A note² here":                         "A note here",
		"It cost £1.50 or £12 million":         "It cost 32 or 33 million",
		"Caf&eacute; &Eacute;t&#233; &amp; co": "Café Été & co",
		"24.0kB ± 1%":                          "",
		"2nd":                                  "2nd",
		"GiB":                                  "",
	} {
		if got := passagesOf(split(o, line)); got != want {
			t.Errorf("%q: the model reads %q, want %q", line, got, want)
		}
	}
}

func TestADirectiveInAnAttributeLeavesItsTagWhole(t *testing.T) {
	for source, want := range map[string]string{
		`Read the <a href="%s" title="%s">terms</a> of %s`: "Read the terms of X1",
		`See <img src=%s/> if a<b=%s`:                      "See X1 if a<b=X2",
		`<a href="x">Ask %s</a> now`:                       "Ask X1 now",
	} {
		var b markup.Builder
		for i, plain := range strings.Split(source, "%s") {
			if i > 0 {
				b.Standalone("%s")
			}
			b.Plain(plain)
		}
		if got := passagesOf(New(testOptions()).Split(b.Text())); got != want {
			t.Errorf("%s: the model reads %q", source, got)
		}
	}
}

// draftOf reads a translation in which each word is followed by @ and the start of the source word that it attended to.
// _ is a gap, and a word that starts with + has no space before it.
func draftOf(t *testing.T, p *Passage, linked string) codec.Draft {
	d := codec.Draft{Sentence: token.Span{End: len(p.Text)}}
	for i, field := range strings.Fields(linked) {
		written, source, _ := strings.Cut(field, "@")
		link := strings.Index(p.Text, source)
		if link < 0 {
			t.Fatalf("%q has no %q", p.Text, source)
		}
		written, glued := strings.CutPrefix(strings.ReplaceAll(written, "_", string(codec.Gap)), "+")
		if i > 0 && !glued {
			written = " " + written
		}
		d.Text += written
		d.Links = append(d.Links, slices.Repeat([]int{link}, len(written))...)
	}
	return d
}

func testGlossary() *glossary.Glossary {
	g := new(glossary.Glossary)
	_, _ = g.AddTerm("laptop", "ordinateur portable")
	_, _ = g.AddTerm("app", "solution")
	_, _ = g.AddTerm("confidential", "confidentiel")
	return g.For("en", "fr")
}

func TestMarksGoWhereTheSentenceNeedsThem(t *testing.T) {
	o := testOptions()
	o.Glossary = testGlossary()
	for _, c := range []struct {
		line, model, want string
		flags             review.Flags
		invents           bool
	}{
		{line: "{a}'s dog", model: "Le@dog chien@dog de@' x1@X1", want: "Le chien de {a}"},
		{line: "Sent by {a}", model: "Envoi@Sent d'@by +X1@X1", want: "Envoi d’{a}"},
		{line: " A <b>red</b> <i>car</i>. 😊", model: "Une@car voiture@car rouge@red +.@.",
			want: " Une <i>voiture</i> <b>rouge</b>. 😊"},
		{line: "Eat <a href='x'>hot <b>potatoes</b></a> now",
			model: "Mange@Eat des@pot pommes@pot de@now terre@pot chaudes@hot vite@now",
			want:  "Mange <a href='x'>des <b>pommes de terre</b> chaudes</a> vite"},
		{line: "The Red <b>Lake</b> now", model: "O@The Lago@Red Vermelho@Red hoje@now",
			want: "O <b>Lago</b> Vermelho hoje"},
		{line: "A <b>supreme</b> chief", model: "Um@A líder@chief supremo@chief", want: "Um líder <b>supremo</b>"},
		{line: "Say <b>yes!</b> now", model: "Dis@Say oui@yes !@now vite@now", want: "Dis <b>oui !</b> vite"},
		{line: "Hi 😊, Sam", model: "Salut@Hi +,@, Sam@Sam", want: "Salut 😊, Sam"},
		{line: "A big&nbsp;dog", model: "Un@A gros@big chien@dog", want: "Un gros&nbsp;chien"},
		{line: "New file%s here", model: "Fichier@file neuf@New ici@here", want: "Fichier%s neuf ici"},
		{line: "Say &quot;yes&quot;", model: `Dis@Say «@" oui@yes »@"`, want: "Dis &quot;oui&quot;"},
		{line: "The <b>water</b>", model: "L&@The +apos@water +;@The eau@water", want: "L&apos; <b>eau</b>"},
		{line: "OPEN {a} HERE", model: "Ouvrez@Open X1@X1 là@here", want: "OUVREZ {a} LÀ"},

		{line: "Read :doc:`the guide <a/b>`.", model: "Lis@Read le@the guide@guide +.@.",
			want: "Lis :doc:`le guide <a/b>`."},
		{line: "Set a ≥ b", model: "Mets@Set a@a b@b", want: "Mets a ≥ b"},
		{line: "Up 5 percent", model: "Plus@Up 5@5 %@per", want: "Plus 5 %"},

		{line: "Hash:", model: "Ha}te@Hash :@:", want: "Hate :", flags: review.Placeholder},
		{line: "Ask now", model: "Demande@Ask <b>@now vite@now %@now", want: "Demande vite", flags: review.Placeholder},
		{line: "Ask %s now.", model: "Demande@Ask vite@now +.@.", want: "Demande %s vite.", flags: review.Placeholder},
		{line: "Ask %s now", model: "Demande@Ask X1@X1 vite@now X1@now %s@now", want: "Demande %s vite",
			flags: review.Placeholder},
		{line: "Ask %s now", model: "Demande@Ask X@X1 vite@now", want: "Demande %s vite", flags: review.Placeholder},
		{line: "Tom &amp; Ann", model: "Tom@Tom et@& Ann@Ann", want: "Tom &amp; Ann", flags: review.Placeholder},
		{line: "%s has %d", model: "X2@X2 à@has X1@X1", want: "%s à %d", flags: review.Placeholder},
		{line: "Open {}'s {} file", model: "Ouvre@Open X1@X1 X2@X2", want: "Ouvre {} {}", flags: review.Placeholder},
		{line: "Open {a}'s {b} file", model: "Ouvre@Open X2@X2 de@' X1@X1", want: "Ouvre {b} de {a}"},
		{line: "%1$s has %2$d", model: "X2@X2 à@has X1@X1", want: "%2$d à %1$s"},
		{line: "<a href='%s'>Ask</a> %s", model: "X1@X1 demande@Ask", want: "<a href='%s'> </a>demande%s",
			flags: review.Placeholder},
		{line: "Ask %s now", model: "Demande@Ask _@X1 vite@now", want: "Demande %s vite", invents: true},
		{line: "Read %s now", model: "Lis@Read livre@X1 vite@now", want: "Lis %s vite", flags: review.Placeholder,
			invents: true},
		{line: "Ask Bob %s", model: "Demande@Ask _@Bob X1@X1", want: "Demande <unk> %s", flags: review.Unknown},

		{line: "Laptop sale", model: "ordinateur@Lap portable@Lap soldé@sale", want: "Ordinateur portable soldé"},
		{line: "The <b>laptop</b> runs", model: "Le@The PC@lap tourne@runs",
			want:  "L’<b>ordinateur portable</b> tourne",
			flags: review.Term},
		{line: "Confidential letters", model: "Lettres@letters confidentielles@Conf", want: "Lettres confidentielles"},
		{line: "The APPS", model: "Les@The solutions@APPS", want: "Les SOLUTIONS"},
		{line: "The laptops", model: "Les@The PC@lap", want: "Les ordinateurs portables", flags: review.Term},
		{line: "The App", model: "La@The solution@App", want: "La solution"},
		{line: "The APP", model: "La@The solution@APP", want: "La SOLUTION"},
		{line: "An app", model: "Un@An outil@app", want: "Une solution", flags: review.Term},
		{line: "Of the laptop", model: "De@Of la@the tour@lap", want: "De l'ordinateur portable", flags: review.Term},
		{line: "Of the app", model: "Du@Of truc@app", want: "De la solution", flags: review.Term},
		{line: "The app runs", model: "L'@The +appli@app tourne@runs", want: "La solution tourne", flags: review.Term},
	} {
		o.Copies = !c.invents
		line := split(o, c.line)
		got := line.Restore([][]codec.Draft{{draftOf(t, line.Passages[0], c.model)}})
		if got.Text.String != c.want || got.Flags != c.flags {
			t.Errorf("%q: got %q %v, want %q %v", c.line, got.Text.String, got.Flags.Names(), c.want, c.flags.Names())
		}
	}
}

func TestFaultsCountLostAndRepeatedStandInsAndStraySyntax(t *testing.T) {
	p := split(testOptions(), "Copy %s to %s").Passages[0]
	faults := map[string]int{"X1 à X2": 0, "X1 à X21": 1, "rien": 2, "X1 X1 X2": 1, "X2 de X1": 0, "X1 } X2": 1}
	for translation, want := range faults {
		if got := p.Faults(token.Span{End: len(p.Text)}, translation); got != want {
			t.Errorf("%q has %d faults, want %d", translation, got, want)
		}
	}
}

func TestOnlyAMissingTermIsHinted(t *testing.T) {
	o := testOptions()
	o.Glossary = testGlossary()
	line := split(o, "Laptop and <b>app</b> of %s")
	first := []codec.Draft{draftOf(t, line.Passages[0], "PC@Lap et@and solution@app de@of X1@X1")}
	hinted := line.Passages[0].Hinted(first)
	if hinted.Text != "Ordinateur portable and app of X1" {
		t.Fatalf("the model reads %q", hinted.Text)
	}
	line.Passages[0] = hinted
	second := draftOf(t, hinted, "Ordinateur@Ord portable@port et@and solution@app de@of X1@X1")
	got := line.Restore([][]codec.Draft{{second}})
	if got.Text.String != "Ordinateur portable et <b>solution</b> de %s" || got.Flags != 0 {
		t.Errorf("got %q %v", got.Text.String, got.Flags.Names())
	}
}

// copying returns the drafts of a model that copies a passage, in sentences that end at periods.
func copying(p *Passage) []codec.Draft {
	var drafts []codec.Draft
	at := 0
	for _, sentence := range strings.SplitAfter(p.Text, ".") {
		d := codec.Draft{Sentence: token.Span{Start: at, End: at + len(sentence)}, Text: sentence}
		for range len(sentence) {
			d.Links = append(d.Links, at)
			at++
		}
		if strings.ContainsFunc(sentence, func(r rune) bool { return !unicode.IsSpace(r) }) {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func restoreCopy(line Line) string {
	var drafts [][]codec.Draft
	for _, p := range line.Passages {
		drafts = append(drafts, copying(p))
	}
	return line.Restore(drafts).Text.String
}

func TestAModelThatCopiesGivesTheLineBack(t *testing.T) {
	for _, line := range []string{
		"Hello %1$s, you have %d items.", "\tClick <b>Save</b>, <i>or <u>not</u></i>. ", "A dog. 😊 A cat 😴. The end 🎉!",
		"<b>One. Two</b> three.<br>Four<br>five <br/> six", `a\nb\tc`,
		"Go<b></b> on <i>now", "x </i>y</b> z",
		"{n, plural, one {# a} other {{x} b}}", "OPEN %s, DON'T WAIT.", "Nmtx™ is <b>(new)</b> and <i>\"good\"</i>.",
		"<b>Bold <p> across</b> blocks", "Tom &amp; Ann &lt;3 &copy; us", "Use 😊smiles and <br>breaks",
		"Your {% if a %}paid{% else %}free{% endif %} plan", "Text (*.txt);;All (*)", "Use a file (*.txt) here::",
		"## 1. See :ref:`it <a>`, [b]now[/b]", "{0,choice,0#no|1<{0} files}", "Add 1 ½ cups per m²",
	} {
		if got := restoreCopy(split(testOptions(), line)); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestLongLinesTakeLinearTime(t *testing.T) {
	o := testOptions()
	o.Glossary = testGlossary()
	for _, part := range []string{
		"An <b>app</b> of %s 😊. ", "<b>a. ", "{", "<a ", "a.", "`a ", "%", "&", "<!--",
		"WORD. ", "~", "é你", "${", "</b>a. ",
		"[a b=", ":a", "`a <", "(*", "$a=", "MM ", "::",
	} {
		start := time.Now()
		restoreCopy(split(o, strings.Repeat(part, 50_000/len(part))))
		if took := time.Since(start); took > time.Minute {
			t.Errorf("%q took %v", part, took)
		}
	}
}
