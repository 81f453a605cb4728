package document

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/testenv"
)

const appsFolder = "testdata/apps"

func appFile(name string) string {
	return string(testenv.Must(os.ReadFile(filepath.Join(appsFolder, name))))
}

func appNames() []string {
	var names []string
	for _, entry := range testenv.Must(os.ReadDir(appsFolder)) {
		names = append(names, entry.Name())
	}
	return names
}

func parseInto(t testing.TB, target, name, data string) *Document {
	t.Helper()
	d, err := parseAs(name, []byte(data), Options{SourceLang: "en", TargetLang: target})
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	return d
}

// showingNumbers is capitals, but it also writes each mark that is a number in brackets, as the model would read it.
func showingNumbers(source markup.Text) markup.Text {
	var b markup.Builder
	for part := range capitals(source).Parts() {
		b.Add(part)
		if part.Kind != markup.Plain && strings.Trim(part.String, "0123456789.") == "" {
			b.Plain("[" + part.String + "]")
		}
	}
	return b.Text()
}

// expectParts checks that a text holds each part, once its white space is collapsed, or lacks it if it starts with "!".
func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, lacks := strings.CutPrefix(part, "!")
		if strings.Contains(markup.CollapseSpace(text), part) == lacks {
			t.Errorf("want %s (absent: %v) in\n%s", part, lacks, text)
		}
	}
}

func TestAppFilesIntoRussian(t *testing.T) {
	for name, parts := range map[string][]string{
		"strings.xml": {
			"<!-- The harbour --> <string name=\"alias\">@string/greeting<", "!host", "!color",
			`>DON\'T FORGET YOUR \"LOGBOOK\",\n%1$s\u0020<`, `>" THE BOAT'S NAME "<`, "100% FULL",
			"<![CDATA[READ THE <A", "<item>@string/full</item>",
			`"one">%2$s HAS %1$d[41] BOATS</item> <item quantity="few">%2$s HAS %1$d[32] BOATS</item> ` +
				`<item quantity="many">%2$s HAS %1$d[35] BOATS</item> <item quantity="other">%2$s HAS %1$d[1.5] BOATS<`,
		},
		"Localizable.strings": {
			`"sail" = "SET \"SAIL\"\nNOW";`, `give = "%@ GAVE %d BOATS"; // in`, `"Drop anchor" = "DROP ANCHOR";`,
			`"Blue Harbour"`, "CAFÉ IS 100% FULL",
		},
		"Localizable.stringsdict": {
			"HAS %#@boats@<", "<string>ld<", "<key>zero</key> <string>NO BOATS</string> <key>one</key> " +
				"<string>%ld[1] BOAT</string> <key>few</key> <string>%ld[32] BOATS</string> <key>many</key>",
		},
		"Localizable.xcstrings": {
			`"few" : { "stringUnit" : { "state" : "needs_review", "value" : "%lld[32] BOATS" } }, "many"`, "!BLUE",
			`"Drop anchor" : { "localizations" : { "ru" : { "stringUnit"`, `"value" : "SET SAIL" } }, "sv"`,
		},
		"messages.properties": {
			"sail = DON'T SET", "missing: THE BOAT ''{0}'' ISN''T IN {1}", "WRITE '{'NAME'}' ON", "brand=Blue",
			"boats={0,choice,0#THERE ARE NO BOATS AT SEA.|1#THERE IS ONE BOAT AT SEA.|" +
				"1<THERE ARE {0,number,integer}[35] BOATS AT SEA.}", `RIGHT.\n\ WATCH THE CAF\u00C9.`, "maps/north.png",
		},
		"en.yml": {
			`harbour ru: shared: &shared sail: SET SAIL # a button name: &name "THE \"GULL\"" boat: <<: *shared`,
			"'IT''S %{name}''S BOAT' brand: Blue", "open: yes kind: :sloop",
			"long: A PLAIN TEXT OVER TWO LINES winds: [LIGHT",
			`zero: NO BOATS one: "%{count}[41] BOATS" few: "%{count}[32] BOATS" many:`,
			`{one: "%{count}[1] SAILOR", few: "%{count}[32] SAILORS", many:`,
		},
		"app.ts": {
			`language="ru"`, `"unfinished">&amp;SET SAIL FOR %1<`, `"vanished">Old<`,
			"<numerusform>%n[1] BUOY AND FERRY</numerusform> <numerusform>%n[32] BUOYS AND FERRIES</numerusform> " +
				"<numerusform>%n[35] BUOYS AND FERRIES</numerusform> </translation>",
		},
		"en.json": {
			`"boat_one": "{{count}}[1] BOAT", "boat_few": "{{count}}[32] BOATS", "boat_many"`, "!kind_one",
			`"{n, plural, =0 {{name} HAS NO BOATS AT SEA.} one {{name} HAS #[1] BOAT AT SEA.} ` +
				`few {{name} HAS #[32] BOATS`,
			`other {#[1.5] BOATS}} AND {b, select, yes {A PILOT} other {NO PILOT}}"`,
		},
	} {
		file := appFile(name)
		got := renderWith(t, parseInto(t, "ru", name, file), showingNumbers)
		expectParts(t, got, parts...)
		windows := strings.NewReplacer("\n", "\r\n").Replace
		saved := renderWith(t, parseInto(t, "ru", name, "\ufeff"+windows(file)), showingNumbers)
		if saved != "\ufeff"+windows(got) {
			t.Errorf("%s with CRLF gives\n%q", name, saved)
		}
	}
}

func TestPluralsLoseTheFormsThatALanguageLacks(t *testing.T) {
	for name, parts := range map[string][]string{
		"strings.xml": {`<plurals name="boats"> <item quantity="other">%2$s HAS %1$d[32] BOATS</item> </plurals>`},
		"en.yml":      {`zero: NO BOATS other: "%{count}[32] BOATS" crew: {other: "%{count}[32] SAILORS"}`},
		"en.json":     {`{ "boat_other": "{{count}}[32] BOATS", "kind_other"`, "!one {"},
	} {
		expectParts(t, renderWith(t, parseInto(t, "ja", name, appFile(name)), showingNumbers), parts...)
	}
	const options = `{"step_one": "a", "step_two": "b", "step_other": "c"}`
	expectParts(t, renderWith(t, parseInto(t, "ja", "a.json", options), capitals), `_one": "A"`, `_two": "B"`)
	const reversed = `{"a_other": "{{count}} b", "a_one": "c"}`
	expectParts(t, renderWith(t, parseInto(t, "ja", "a.json", reversed), capitals), `{"a_other": "{{count}} B"}`)
}

func TestPluralsOfGettextAndXLIFFHaveNumbers(t *testing.T) {
	const po = "#, c-format\nmsgid \"%d of %d boat\"\nmsgid_plural \"%d of %d boats\"\nmsgstr[0] \"\"\n"
	expectParts(t, renderWith(t, parseInto(t, "ru", "a.po", po), showingNumbers),
		`[0] "%d OF %d[1] BOAT" msgstr[1] "%d OF %d[32] BOATS" msgstr[2] "%d OF %d[35] BOATS"`)
	const code = `<x id="INTERPOLATION" equiv-text="{{ n }}"/>`
	toRussian := strings.NewReplacer(`"fr"`, `"ru"`).Replace
	angular := toRussian(transUnit(`<source>{VAR_PLURAL, plural, =1 {a boat} other {` + code + ` boats}}</source>`))
	expectParts(t, renderWith(t, parseInto(t, "ru", "a.xlf", angular), showingNumbers),
		`=1 {A BOAT} one {`+code+`[41] BOATS} few {`+code+`[32] BOATS} many {`)
	group := toRussian(xliff1(`<group restype="x-gettext-plurals"><trans-unit id="a[0]"><source>%d boat</source>` +
		`</trans-unit><trans-unit id="a[1]"><source>%d boats</source></trans-unit></group>`))
	expectParts(t, renderWith(t, parseInto(t, "ru", "a.xlf", group), showingNumbers),
		">%d[1] BOAT<", ">%d[32] BOATS<", ">%d[35] BOATS<")
}

func TestBlockScalarsKeepTheirLines(t *testing.T) {
	const want = "    folded: >-\n      THE TIDE TURNS AT NOON, SO BE BACK EARLY.\n\n      MIND THE ROCKS.\n" +
		"    literal: |\n      KEEP TO THE RIGHT.\n        WATCH THE BUOYS.\n\n    long:"
	if got := renderWith(t, mustParse(t, "en.yml", appFile("en.yml")), capitals); !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestTranslationsAreEscapedForTheirPlace(t *testing.T) {
	android := func(content string) string { return `<resources><string name="a">` + content + `</string></resources>` }
	for _, c := range []struct{ name, file, translation, want string }{
		{"a.xml", android("Hello"), `@l'a "b" \ <i> &`, android(`\@l\'a \"b\" \\ &lt;i&gt; &amp;`)},
		{"a.xml", android("%d boats"), "① à 5%", android("%d à 5%%")},
		{"a.xml", android("<b>Hello</b>"), "<b>Salut", android("<b>Hello</b>")},
		{"a.xml", android("<b>%s</b> of <x:g>%d</x:g>"), "② <b>①</b>", android("<x:g>%2$d</x:g> <b>%1$s</b>")},
		{"a.xml", android("Half"), "5% ou 6%", android("Half")},
		{"a.xml", android("First"), "#1 ici", android(`\#1 ici`)},
		{"a.xml", android("Call ^1"), "Appeler ①", android("Appeler ^1")},
		{
			"a.xml", `<!DOCTYPE resources [<!ENTITY app_name "Gull">]>` + android("Open &app_name;"), "① & l'aide",
			`<!DOCTYPE resources [<!ENTITY app_name "Gull">]>` + android(`&app_name; &amp; l\'aide`),
		},
		{"a.properties", "a=&Open\nb=Cut && &paste", "x & p", "a=&x && p\nb=x && &p"},
		{"a.properties", "a=&Open\nb=Cut && paste", "x & p", "a=&x && p\nb=x && p"},
		{"a.properties", "a=Open", "x {0}", "a=x (0)"},
		{"a.properties", "a=<none>\nb=Save\\tCtrl+Delete", "x", "a=<x>\nb=x\\tCtrl+Delete"},
		{"a.yml", `a: "{0} None|{1} One|]1,Inf[ Many | More"`, "x", `a: "{0} x|{1} x|]1,Inf[ x | x"`},
		{"a.yml", `a: "@:common.save it"`, "x ①", `a: "x @:common.save"`},
		{"a.strings", `a = "%@ of %d";`, `② "de" ①`, `a = "%2$d \"de\" %1$@";`},
		{"a.properties", "a Hello", "=l'été", `a \=l'\u00E9t\u00E9`},
		{"a.properties", "a=Hello ☺", "l'été", "a=l'été"},
		{"a.properties", "a=Open {0}", "l'① {", "a=l''{0} ("},
		{"a.properties", "a=Can't open '{0}'", "l'a ①", `a=l\u2019a '{0}'`},
		{"a.properties", "a={0,choice,0#No boat}", "l'a #1", "a={0,choice,0#l''a '#'1}"},
		{"a.properties", "a={0,choice,1<{0} boats}", "l'a ①", "a={0,choice,1<l''''a {0}}"},
		{"a.yml", "a: Hello", "No", `a: "No"`},
		{"a.yml", "a: Hello", "b: c #d", `a: "b: c #d"`},
		{"a.yml", "a: [Hello]", "b, c", `a: ["b, c"]`},
		{"a.json", `["{n, plural, other {# b}}"]`, "l'① {", `["{n, plural, one {l’# (} many {l’# (} other {l’# (}}"]`},
	} {
		if got := renderWith(t, mustParse(t, c.name, c.file), following(c.translation)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAndroidsTextsAreToldFromItsSettings(t *testing.T) {
	const file = `<resources>
		<!-- DO NOT TRANSLATE -->
		<string name="a">Gull</string>
		<item type="string" name="b">Boat</item><item type="id" name="c"/>
		<array name="d"><item>Sail</item></array><array name="e"><item>12dp</item></array>
		<string name="pref_key_theme">theme</string><string name="f">M12,2C6.48,2 2,6z</string>
	</resources>`
	expectParts(t, renderWith(t, mustParse(t, "a.xml", file), capitals),
		">Gull<", ">BOAT<", `!"c"`, ">SAIL<", "!12dp", ">theme<", ",6z<")
}

func TestDaysAndMonthsGetTheirNamesFromCLDR(t *testing.T) {
	week := strings.Fields("Sun Mon Tue Wed Thu Fri Sat")
	for name, c := range map[string][2]string{
		"a.json": {`{"a": ["` + strings.Join(week, `", "`) + `"]}`, `["вс", "пн", "вт", `},
		"a.xml": {
			`<resources><string-array name="a"><item>` + strings.Join(week, "</item><item>") +
				"</item></string-array></resources>", "<item>вс</item><item>пн<",
		},
		"a.yml": {
			"date:\n  a: [~, Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec]",
			"[~, янв., февр., мар., апр., мая, ",
		},
	} {
		d := parseInto(t, "ru", name, c[0])
		expectParts(t, renderWith(t, d, capitals), c[1])
		if got := renderWith(t, d, identity); got != c[0] {
			t.Errorf("got %s", got)
		}
	}
}

func TestQtHasOnlyTheFormsOfItsOwnRule(t *testing.T) {
	const file = `<TS language="fr"><context><name>a</name><message numerus="yes"><source>%n b</source><translation>` +
		`<numerusform>x</numerusform><numerusform>y</numerusform><numerusform>z</numerusform>` +
		`</translation></message></context></TS>`
	message := mustParse(t, "a.ts", file).Entries.Entries[0].Group.Entries[0]
	if got := fmt.Sprint(message.Targets); got != "[{ one x} { other y}]" {
		t.Errorf("got %s", got)
	}
}

func TestAMemoryMayReplaceAStringWithoutLetters(t *testing.T) {
	d := mustParse(t, "a.properties", "a=5%-9%")
	got, _, err := d.Render([]Translation{{Text: d.Segments[0].Text, Whole: "5 % - 9 %"}})
	if err != nil || string(got) != "a=5 % - 9 %" || renderWith(t, d, following("x")) != "a=5%-9%" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOrdinalsAreReported(t *testing.T) {
	d := mustParse(t, "a.json", `{"a_ordinal_other": "{{count}}th lap", "b": "{n, selectordinal, other {#th lap}}"}`)
	if len(d.Omissions) != 2 || !d.Omissions[0].Written || !d.Omissions[1].Written {
		t.Errorf("got %v", d.Omissions)
	}
}

func TestAMalformedAppFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct{ name, data, cause string }{
		{"a.xml", "<resources>\n<string name='a'>b</resources>", "well-formed"},
		{"a.xml", "<resources>\n<string name='a'>it's</string></resources>", "apostrophe"},
		{"a.xml", "<resources>\n<string name='a'>\\u12x</string></resources>", "hexadecimal"},
		{"a.xml", "<resources><plurals name='a'>\n<item quantity='lots'/></plurals></resources>", "lots"},
		{"a.xml", "\n<LinearLayout/>", "<resources>"},
		{"a.strings", "a = b;\n\"c\" = \"d\"\n\"e\" = \"f\";", "expected ;"},
		{"a.strings", "a = b;\n\"c\" = \"d;", "double quotes"},
		{"a.strings", "a = b;\n/* c", "never closed"},
		{"a.stringsdict", "<plist><dict>\n<key>a</key></dict></plist>", "<key>"},
		{"a.xcstrings", "{\n\"strings\": }", "not valid JSON"},
		{"a.xcstrings", "{\"sourceLanguage\": \"en\", \"strings\": {\n\"a\": 1}}", "no object"},
		{"a.ts", "<TS><context>\n<message/></context></TS>", "<source>"},
		{"a.ts", "\n<TS language='de'/>", "into de"},
		{"a.properties", "a=b\nc=\\u12", "hexadecimal"},
		{"a.yml", "a: b\nc: d: e\n", "not valid YAML"},
		{"a.yml", "a: b\nc: *d\n", "unknown anchor"},
		{"a.yml", "en: {a: b}\nfr: {a: c}\n", "second language"},
		{"a.yml", "\nde: {a: b}\n", "written in de"},
	} {
		_, err := parseAs(c.name, []byte(c.data), englishToFrench)
		testenv.ExpectError(t, err, c.name+":2: ", c.cause)
	}
	_, err := parseAs("a.ts", []byte("let a = 1"), englishToFrench)
	testenv.ExpectError(t, err, "a.ts:1: ", "TypeScript")
}

func TestAnAppsTextsAreToldFromItsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		name, content string
		isText        bool
	}{
		{"values/strings.xml", `<resources><string name="a"/></resources>`, true},
		{"values/donottranslate.xml", `<resources><string name="a"/></resources>`, false},
		{"values/colors.xml", `<resources><color name="a"/></resources>`, false},
		{"pom.xml", "<project/>", false},
		{"app_fr.ts", "<?xml version='1.0'?>\n<!DOCTYPE TS>\n<TS>", true},
		{"app.ts", "const a = <TS>b", false},
		{"devise.en.yml", "---\nen:\n  a: b", true},
		{"config/locales/views/home.yml", "en:\n  a: b", true},
		{"i18n/en.yaml", "a: b", true},
		{"mkdocs.yml", "site_name: A site", false},
		{"i18n/mkdocs.yml", "site_name: A site", false},
		{"config/menus.en.yaml", "main: []", false},
		{"ci/it.yml", "name: Tests", false},
		{"Bundle.properties", "a=b", true},
		{"gradle.properties", "a=b", false},
		{"database.properties", "a=b", false},
	} {
		err := os.MkdirAll(filepath.Dir(c.name), 0o755)
		if err != nil || os.WriteFile(c.name, []byte(c.content), 0o600) != nil {
			t.Fatal(c.name, err)
		}
		if IsProjectFile(c.name) == c.isText {
			t.Errorf("%s: want text: %v", c.name, c.isText)
		}
	}
}

func TestTheStatusOfTradosAndMemoQ(t *testing.T) {
	marks := func(texts ...string) (all string) {
		for i, text := range texts {
			all += fmt.Sprintf(`<mrk mtype="seg" mid="%d">%s</mrk>`, i, text)
		}
		return all
	}
	trados := transUnit(`<source>a b c</source><seg-source>` + marks("a", "b", "c") + `</seg-source><target>` +
		marks("x", "y", "c") + `</target><sdl:seg-defs><sdl:seg id="0" conf="Translated"/>` +
		`<sdl:seg id="1" conf="Draft"/><sdl:seg id="2" origin="source"/></sdl:seg-defs>`)
	memoQ := xliff1(`<trans-unit mq:status="ManuallyConfirmed"><source>a</source><target>x</target></trans-unit>` +
		`<trans-unit mq:status="PreTranslated"><source>b</source><target>y</target></trans-unit>` +
		`<trans-unit mq:status="NotStarted"><source>c</source><target>c</target></trans-unit>`)
	for file, parts := range map[string][]string{
		trados: {marks("x", "y", "C"), `id="1" conf="Draft"/><sdl:seg id="2" origin="mt" conf="Draft"`},
		memoQ:  {">x<", ">y<", `"MachineTranslated"><source>c</source>` + newTarget1 + "C<"},
	} {
		d := mustParse(t, "a.xlf", file)
		got := renderWith(t, d, capitals)
		expectParts(t, got, parts...)
		again := mustParse(t, "a.xlf", got)
		if len(again.Segments) > 0 || len(again.Pairs) != 1 || again.Pairs[0].Source+again.Pairs[0].Target != "ax" {
			t.Errorf("got the segments %v and the pairs %v", again.Segments, again.Pairs)
		}
	}
}

func TestAnApprovedTranslationIsWrittenAsItIs(t *testing.T) {
	for name, c := range map[string][3]string{
		"app.ts":      {"Set &sail for %1", "Cap s&ur  %1", ">Cap s&amp;ur %1<"},
		"strings.xml": {"%2$s has a boat", "Un bateau d'%2$s", `"one">Un bateau d\'%2$s<`},
		"en.json":     {"Something else", "Autre\nchose", `"Autre\nchose"`},
	} {
		d := mustParse(t, name, appFile(name))
		var translations []Translation
		for _, s := range d.Segments {
			translations = append(translations, Translation{Text: s.Text})
			if s.Message != nil && s.Message.Text == c[0] {
				translations[len(translations)-1].Whole = c[1]
			}
		}
		got, _, err := d.Render(translations)
		if err != nil {
			t.Fatal(err)
		}
		expectParts(t, string(got), c[2])
	}
}

// keysOf returns the paths of a file's entries.
func keysOf(d *Document) map[string]bool {
	keys := map[string]bool{}
	for path := range d.Entries.Messages() {
		keys[strings.Join(path, "\x00")] = true
	}
	return keys
}

// checkAppFile checks that a file comes back whole from a translator that returns its input, unless it is bilingual,
// and that a hostile translator leaves it readable, with the same keys.
func checkAppFile(t *testing.T, name, data string, seed uint64) {
	options := Options{SourceLang: "en", TargetLang: []string{"fr", "ru", "ar", "ja"}[seed%4]}
	d, err := parseAs(name, []byte(data), options)
	if err != nil {
		return
	}
	if got := renderWith(t, d, identity); got != data && !d.format.bilingual {
		t.Fatalf("%s: got %q", name, got)
	}
	got := renderWith(t, d, hostileWith(seed))
	options.PairsOnly = true
	after, err := parseAs(name, []byte(got), options)
	if err != nil || !maps.Equal(keysOf(d), keysOf(after)) {
		t.Fatalf("%s: got %v, or other keys, in\n%s", name, err, got)
	}
}

func TestAppFilesSurviveAHostileTranslator(t *testing.T) {
	for _, name := range appNames() {
		mustParse(t, name, appFile(name))
		for seed := range uint64(40) {
			checkAppFile(t, name, appFile(name), seed)
		}
	}
}

func FuzzAppFiles(f *testing.F) {
	names := slices.DeleteFunc(appNames(), func(name string) bool { return name == "en.json" })
	for i, name := range names {
		f.Add(uint8(i), appFile(name), uint64(i))
	}
	f.Fuzz(func(t *testing.T, format uint8, data string, seed uint64) {
		checkAppFile(t, names[int(format)%len(names)], data, seed)
	})
}

func TestChangesToTheEntriesOfBilingualFiles(t *testing.T) {
	const qt = `<TS language="fr"><context><name>a</name><message><source>b</source><translation>c</translation>` +
		`</message></context></TS>`
	for name, file := range map[string]string{
		"a.ts":  qt,
		"a.xlf": transUnit(`<source>b</source><target state="final">c</target>`),
		"b.xlf": xliff2(`<unit id="1"><segment state="final">` +
			`<source>b</source><target>c</target></segment></unit>`),
		"a.xcstrings": `{"sourceLanguage":"en","strings":{"b":{"localizations":` +
			`{"fr":{"stringUnit":{"state":"translated","value":"c"}}}}}}`,
	} {
		wants := map[parse.Change]string{parse.Clear: "[] false 1", parse.MarkForReview: "[{  c}] true 0"}
		for change, want := range wants {
			d := mustParse(t, name, file)
			for _, e := range d.Entries.Messages() {
				d = mustParse(t, name, d.source.Apply(e.Edit(change)))
			}
			got := ""
			for _, e := range d.Entries.Messages() {
				got += fmt.Sprint(e.Targets, e.Unreviewed, e.EndSegment-e.FirstSegment)
			}
			if got != want || len(d.Pairs) > 0 {
				t.Errorf("%s after change %d: got %s and the pairs %v", name, change, got, d.Pairs)
			}
		}
	}
}
