package document

import (
	"encoding/xml"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

func xliff1(body string) string {
	return `<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">` +
		`<file source-language="en" target-language="fr"><body>` + body + `</body></file></xliff>`
}

func xliff2(units string) string {
	return `<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">` +
		`<file id="f">` + units + `</file></xliff>`
}

func transUnit(content string) string {
	return xliff1(`<trans-unit id="1">` + content + `</trans-unit>`)
}

const (
	newTarget1  = `<target state="needs-review-translation">`
	newSegment2 = `<segment state="translated" subState="nmtx:needs-review">`
)

// xliffCases give a file and its translation into capitals, which is "" if nothing changes.
var xliffCases = []struct{ file, want string }{
	{transUnit("\r\n <source>a &amp; b</source><note>c</note>"),
		transUnit("\r\n <source>a &amp; b</source>\r\n " + newTarget1 + "A &amp; B</target><note>c</note>")},
	{transUnit(`<source><![CDATA[a<]]>b</source><target state='new' />`),
		transUnit(`<source><![CDATA[a<]]>b</source><target state='needs-review-translation'>A&lt;B</target>`)},
	{transUnit(`<source>a</source><target state="new">a</target>`),
		transUnit(`<source>a</source>` + newTarget1 + `A</target>`)},
	{transUnit(`<source>a</source><target state="new">b</target>`), ""},
	{transUnit(`<source>a</source><target>a</target>`), ""},
	{strings.Replace(transUnit(`<source>a</source><target>a</target>`), `"fr"`, `"en"`, 1),
		transUnit(`<source>a</source>` + newTarget1 + `A</target>`)},
	{xliff1(`<group translate="no"><trans-unit id="1"><source>a</source></trans-unit></group>`), ""},
	{transUnit("<source xml:space='preserve'> a\nb  c </source>"),
		transUnit("<source xml:space='preserve'> a\nb  c </source>" +
			`<target xml:space="preserve" state="needs-review-translation">` + " A\nB  C </target>")},
	{transUnit(`<source>a b</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>`),
		transUnit(`<source>a b</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>` +
			newTarget1 + `<mrk mtype="seg" mid="1">A</mrk></target>`)},
	{transUnit(`<source>a</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>` +
		`<target>b<mrk mtype="seg" mid="1"/></target>`),
		transUnit(`<source>a</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>` +
			newTarget1 + `b<mrk mtype="seg" mid="1">A</mrk></target>`)},
	{`<x:xliff xmlns:x="u" version="1.2"><x:file><x:body><x:trans-unit><source/><x:source>a</x:source>` +
		`</x:trans-unit></x:body></x:file></x:xliff>`,
		`<x:xliff xmlns:x="u" version="1.2"><x:file target-language="fr"><x:body><x:trans-unit><source/>` +
			`<x:source>a</x:source><x:target state="needs-review-translation">A</x:target>` +
			`</x:trans-unit></x:body></x:file></x:xliff>`},
	{xliff2(`<unit><segment><source>a<sm id="1" translate="no"/>b</source></segment><ignorable><source> </source>` +
		`</ignorable><segment><source>c<em startRef="1"/>d</source></segment></unit>`),
		xliff2(`<unit>` + newSegment2 + `<source>a<sm id="1" translate="no"/>b</source>` +
			`<target>A<sm id="1" translate="no"/>b</target></segment><ignorable><source> </source></ignorable>` +
			newSegment2 + `<source>c<em startRef="1"/>d</source>` +
			`<target>c<em startRef="1"/>D</target></segment></unit>`)},
	{xliff2(`<unit translate="no"><segment><source>a</source></segment></unit>`), ""},
}

func TestXLIFFTargets(t *testing.T) {
	for _, c := range xliffCases {
		if c.want == "" {
			c.want = c.file
		}
		if got := renderWith(t, mustParse(t, "a.xlf", c.file), capitals); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestXLIFFCodesAreMarks(t *testing.T) {
	for _, c := range []struct{ source, translation, want string }{
		{`a <g id="1">b</g> <x id="2"/>`, "③ ①y② z", `<x id="2"/> <g id="1">y</g> z`},
		{`a <bpt id="1">{b}</bpt>b<ept id="1">{/b}</ept>`, "①y② z", `<bpt id="1">{b}</bpt>y<ept id="1">{/b}</ept> z`},
		{`a <x id="START_LINK_1"/>b<x id="CLOSE_LINK"/>`, "①y② z", `<x id="START_LINK_1"/>y<x id="CLOSE_LINK"/> z`},
		{`a <mrk mtype="protected">b</mrk>`, "① z", `<mrk mtype="protected">b</mrk> z`},
		{`a <ph id="1" canReorder="firstNo"/><ph id="2"/>`, "②z①", `<ph id="1" canReorder="firstNo"/>z<ph id="2"/>`},
		{`a<cp hex="0001"/>`, "①]]>\x01z", `<cp hex="0001"/>]]&gt; z`},
	} {
		d := mustParse(t, "a.xlf", transUnit("<source>"+c.source+"</source>"))
		want := transUnit("<source>" + c.source + "</source>" + newTarget1 + c.want + "</target>")
		if got := renderWith(t, d, following(c.translation)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestStandaloneCodesForStartAndEndTagsArePairs(t *testing.T) {
	for _, source := range []string{
		`Send a <x id="START_LINK_1"/>bug <x id="START_TAG_B"/>report<x id="CLOSE_TAG_B"/><x id="CLOSE_LINK"/>`,
		`Send a <ph>&lt;a href="b"></ph>bug <x equiv-text="&lt;b>"/>report<x equiv-text="&lt;/b>"/><ph>&lt;/a></ph>`,
	} {
		var kinds []markup.Kind
		for _, mark := range mustParse(t, "a.xlf", transUnit("<source>"+source+"</source>")).Segments[0].Text.Marks {
			kinds = append(kinds, mark.Kind)
		}
		if !slices.Equal(kinds, []markup.Kind{markup.Opening, markup.Opening, markup.Closing, markup.Closing}) {
			t.Errorf("%s: got the kinds %v", source, kinds)
		}
	}
}

func TestLockedSegmentsStayAndBinaryUnitsAreRead(t *testing.T) {
	const (
		source = `<source>a b</source><seg-source><mrk mtype="seg" mid="1">a</mrk><mrk mtype="seg" mid="2">b</mrk>` +
			`</seg-source>`
		locks = `<sdl:seg-defs><sdl:seg id="1" locked="true"/><sdl:seg id="2"/></sdl:seg-defs>`
		draft = `<sdl:seg-defs><sdl:seg id="1" locked="true"/>` +
			`<sdl:seg id="2" conf="Draft" origin="mt" origin-system="nmtx"/></sdl:seg-defs>`
	)
	expectCapitals(t, "a.sdlxliff",
		transUnit(source+`<target><mrk mtype="seg" mid="1"/><mrk mtype="seg" mid="2"/></target>`+locks),
		transUnit(source+newTarget1+`<mrk mtype="seg" mid="1"/><mrk mtype="seg" mid="2">B</mrk></target>`+draft),
		transUnit(source+locks),
		transUnit(source+newTarget1+`<mrk mtype="seg" mid="1">a</mrk><mrk mtype="seg" mid="2">B</mrk></target>`+draft),
		xliff1(`<bin-unit><trans-unit><source>a</source></trans-unit></bin-unit>`),
		xliff1(`<bin-unit><trans-unit><source>a</source>`+newTarget1+`A</target></trans-unit></bin-unit>`),
	)
	expectOnly(t, "a.mqxliff", xliff1(`<trans-unit mq:locked="locked"><source>a</source><target/></trans-unit>`),
		xliff2(`<unit><segment locked="true"><source>a</source></segment></unit>`))
}

func TestXLIFFDirectivesKeepTheirArguments(t *testing.T) {
	const python = `<context-group><context context-type="sourcefile">app/views.py</context></context-group>`
	for _, c := range []struct{ source, notes, translation, want string }{
		{"%s of %d", "", "① de ②", "%s de %d"},
		{"%s's %s is 5%%", "", "② de ① : 5%%", "%2$s de %1$s : 5%%"},
		{"%@ has %.*f", "", "② à ①", "%3$.*2$f à %1$@"},
		{`a <g id="1">%s</g> %d`, "", "② z ①", `%2$d z <g id="1">%1$s</g>`},
		{"%s of %d", python, "② de ①", "%s de %d"},
		{`<ph id="1">%s</ph> of %d`, "", "② de ①", `<ph id="1">%s</ph> de %d`},
		{`<x equiv-text="%s"/> of <x equiv-text="%d"/>`, "", "②z①", `<x equiv-text="%s"/>z<x equiv-text="%d"/>`},
		{`<g><ph>%s</ph></g> is 5% of <ph>%d</ph>`, "", "② z ①", `<g><ph>%s</ph></g> z <ph>%d</ph>`},
		{`%d <bpt id="1">%s</bpt>a<ept id="1"/>`, "", "②y③ ①", `%dy<bpt id="1">%s</bpt> <ept id="1"/>`},
		// These are no formats of several arguments, so they have no marks to follow.
		{"on %d %B, %x", "", "%x le %d %B", "%x le %d %B"},
		{"%2$s of %1$s", "", "%1$s : %2$s", "%1$s : %2$s"},
	} {
		source := "<source>" + c.source + "</source>"
		got := renderWith(t, mustParse(t, "a.xlf", transUnit(source+c.notes)), following(c.translation))
		got = regexp.MustCompile(`<note from="nmtx">.*</note>`).ReplaceAllString(got, "")
		if want := transUnit(source + newTarget1 + c.want + "</target>" + c.notes); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	// The other segment's directive has no number, so these can have none.
	segments := `<segment><source>%s of %d</source></segment><segment state="final"><source>%s</source></segment>`
	got := renderWith(t, mustParse(t, "a.xlf", xliff2("<unit>"+segments+"</unit>")), following("② de ①"))
	if !strings.Contains(got, "<target>%s de %d</target>") {
		t.Errorf("got %s", got)
	}
}

func TestXLIFFGetsAUnitForEachPluralForm(t *testing.T) {
	file := xliff1(`<group restype="x-gettext-plurals"><trans-unit id="1[0]"><source>file</source></trans-unit>` +
		`<trans-unit id="1[1]"><source>files</source></trans-unit></group>`)
	for language, want := range map[string]string{
		"fr": `1[0] FILE 1[1] FILES`,
		"pl": `1[0] FILE 1[1] FILES 1[2] FILES`,
		"ja": `1[0] FILES 1[1] translate="no"`,
	} {
		d, err := parseAs("a.xlf", []byte(strings.Replace(file, "fr", language, 1)), Options{TargetLang: language})
		if err != nil {
			t.Fatal(err)
		}
		found := regexp.MustCompile(`1\[\d\]|FILES?|translate="no"`).FindAllString(renderWith(t, d, capitals), -1)
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%s: got %s, want %s", language, got, want)
		}
	}
}

func TestXLIFFPairsAreTheReviewedOnes(t *testing.T) {
	for _, file := range []string{
		xliff1(`<trans-unit><source>a <g>b</g><ph>&lt;br/></ph>c <x id="7"/></source>` +
			`<target state="final">x` + "\n" + `y</target>` +
			`</trans-unit><trans-unit approved="no"><source>d</source><target>z</target></trans-unit>` +
			`<trans-unit><source>e</source>` + newTarget1 + `z</target></trans-unit>`),
		xliff2(`<unit><segment state="reviewed"><source>a <pc>b</pc><ph subType="xlf:lb"/>c <ph dataRef="d"/>` +
			`</source><target>x y</target></segment><originalData><data id="d">{7}</data></originalData>` +
			newSegment2 + `<source>d</source><target>z</target></segment></unit>`),
	} {
		want := []parse.Pair{{Source: "a b c {7}", Target: "x y", Line: 1, SourceLang: "en", TargetLang: "fr"}}
		if got := mustParse(t, "a.xlf", file).Pairs; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestXLIFFErrors(t *testing.T) {
	german := strings.Replace(transUnit("<source>a</source><target>b</target>"), `"fr"`, `"de"`, 1)
	entity := `<!DOCTYPE xliff [<!ENTITY e SYSTEM "other.txt">]>` + "\n" + transUnit("<source>&e;</source>")
	for file, want := range map[string]string{
		"":                                 "a.xlf:1: not well-formed XML: no root",
		transUnit("\n<source>a</sourc>"):   "a.xlf:2: not well-formed XML",
		entity:                             "a.xlf:2: not well-formed XML: invalid character entity &e;",
		"\n" + transUnit(""):               "a.xlf:2: <trans-unit> has no <source>",
		"<html/>":                          "a.xlf:1: the root element is <html>",
		`<xliff version="3"/>`:             `a.xlf:1: XLIFF version "3"`,
		strings.Repeat("<xliff>", 1+1<<10): "a.xlf:1: nested more than",
		german:                             `a.xlf:1: the file is for translations into de`,
	} {
		wantParseError(t, "a.xlf", file, want)
	}
}

func TestXLIFFReadsBackWithEveryCode(t *testing.T) {
	pieces := []string{
		"one ", "two", " &lt; ", "\n", "<![CDATA[<&]]>", `<g id="1">a <x id="2"/></g>`, `<ph id="3">&lt;br></ph>`,
		`<bx id="4"/>`, `<ex id="4"/>`, `<sc id="5"/>`, `<ec startRef="5"/>`, `<it id="6" pos="open">b</it>`,
		`<pc id="7"><mrk id="8">c</mrk> d</pc>`,
	}
	codes := func(content string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`</?[a-z][^>]*>`).FindAllString(content, -1)))
	}
	random := rand.New(rand.NewPCG(3, 0))
	for seed := range uint64(1000) {
		source := "word " + randomJoin(random, pieces, 8)
		got := renderWith(t, mustParse(t, "a.xlf", transUnit("<source>"+source+"</source>")), reckless(seed))
		var file struct {
			Target struct {
				Content string `xml:",innerxml"`
			} `xml:"file>body>trans-unit>target"`
		}
		err := xml.Unmarshal([]byte(got), &file)
		if err != nil || !slices.Equal(codes(file.Target.Content), codes(source)) {
			t.Fatalf("seed %d: %v in %s", seed, err, got)
		}
		if again := mustParse(t, "a.xlf", got); len(again.Segments)+len(again.Pairs) > 0 {
			t.Fatalf("seed %d: the new target is not left for review in %s", seed, got)
		}
	}
}

func FuzzXLIFF(f *testing.F) {
	for _, c := range xliffCases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, data string) {
		d, err := parseAs("a.xlf", []byte(data), englishToFrench)
		if err == nil {
			mustParse(t, "a.xlf", renderWith(t, d, reckless(1)))
		}
	})
}
