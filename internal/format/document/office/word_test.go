package office_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv/pseudo"
)

const wordStyles = `<w:docDefaults/><w:style w:styleId="V"><w:name w:val="Verbatim Char"/></w:style>` +
	`<w:style w:styleId="K"><w:name w:val="Keyword"/><w:basedOn w:val="V"/></w:style>` +
	`<w:style w:styleId="S"><w:name w:val="Source Code"/></w:style>` +
	`<w:style w:styleId="P"><w:name w:val="Postal code"/><w:basedOn w:val="P"/></w:style>`

func docx(body string) parts {
	return ooxml(parts{"main.xml": root("w:document", body), "styles.xml": root("w:styles", wordStyles)})
}

// run returns a run of text with properties.
func run(text string, properties ...string) string {
	if len(properties) > 0 {
		properties = []string{"<w:rPr>", strings.Join(properties, ""), "</w:rPr>"}
	}
	return "<w:r>" + strings.Join(properties, "") + `<w:t xml:space="preserve">` + text + "</w:t></w:r>"
}

func object(xml string) string { return "<w:r>" + xml + "</w:r>" }

func paragraph(content ...string) string { return "<w:p>" + strings.Join(content, "") + "</w:p>" }

const bold, italic = "<w:b/>", "<w:i/>"

var (
	fieldEnd = object(`<w:fldChar w:fldCharType="end"/>`)
	footnote = object(`<w:footnoteReference w:id="2"/>`)
	deletion = `<w:del><w:r><w:delText>old</w:delText></w:r></w:del>`
)

func fieldStart(code string) string {
	return object(`<w:fldChar w:fldCharType="begin"/>`) + object("<w:instrText>"+code+"</w:instrText>") +
		object(`<w:fldChar w:fldCharType="separate"/>`)
}

func field(code, result string) string { return fieldStart(code) + run(result) + fieldEnd }

func start(id int) string { return fmt.Sprintf(`<w:commentRangeStart w:id="%d"/>`, id) }
func end(id int) string   { return fmt.Sprintf(`<w:commentRangeEnd w:id="%d"/>`, id) }

func control(properties, content string) string {
	return "<w:sdt><w:sdtPr>" + properties + "</w:sdtPr><w:sdtContent>" + content + "</w:sdtContent></w:sdt>"
}

func TestWordParagraphsBecomeSegments(t *testing.T) {
	link := func(text string) string { return "<w:hyperlink>" + run(text, italic) + "</w:hyperlink>" }
	tab := object("<w:tab/>")
	for _, c := range []struct{ body, want string }{
		{paragraph(`<w:r w:rsidR="1"><w:t>Hel</w:t></w:r><w:proofErr/>`, run("lo wor", `<w:lang w:val="de"/>`),
			object("<w:lastRenderedPageBreak/><w:softHyphen/>"), run("ld", `<w:spacing w:val="-2"/>`)), "Hello world"},
		{paragraph(run("A "), run("red ", bold), run("car"), run(".", italic)), "A <b>red</b> car."},
		{paragraph(run("All of it but ", bold), run("one"), run(" word is bold", bold)),
			"All of it but <b>one</b> word is bold"},
		{paragraph(run("It is "), run("a ", bold), run("very", bold, italic), run(" big", bold), run(" house")),
			"It is <b>a <b>very</b> big</b> house"},
		{paragraph(run("H"), run("2", "<w:vertAlign/>"), run("O is wet")), "H<var>2</var>O is wet"},
		{paragraph(run("Name:"), tab, run("none"), object("<w:br/>"), run("Next")), "Name:|none|Next"},
		{paragraph(run("(a)"), tab, run("I pay"), tab, run("A"), tab, run("iv."), tab, run("Mix"), tab, run("是")),
			"I pay|Mix|是"},
		{paragraph(run("See "), link("this"), run(" page"), footnote, run(" now")), "See <a>this</a> page<wbr> now"},
		{paragraph(link("Home"), run(" / "), link("Help")), "Home|Help"},
		{paragraph(run("A "), deletion, "<w:ins>"+run("new ")+"</w:ins>", run("car")), "A <wbr><a>new</a> car"},
		{paragraph(run("Page "), field("PAGE", "iv"), run(" of "), field("ADDIN ZOTERO", "(Roe 2001)")),
			"Page <var>iv</var> of <var>(Roe 2001)</var>"},
		{paragraph(run("See "), field("REF a", "Table one"), run(" in "), field(`REF a \r`, "IV")),
			"See <a>Table one</a> in <var>IV</var>"},
		{paragraph(fieldStart("TOC"), run("One"), tab, field("PAGEREF a", "ii")) + paragraph(run("Two"), fieldEnd),
			"One|Two"},
		{paragraph(fieldStart("BIBLIOGRAPHY"), run("Roe")) + paragraph(run("Doe"), fieldEnd) + paragraph(run("End")),
			"End"},
		{paragraph(run("As "), control("<w:citation/>", run("Roe")), run(" and "), control("", run("we")), run(" say")),
			"As <var>…</var> and <a>we</a> say"},
		{control("<w:bibliography/>", paragraph(run("Roe"))) + control("", paragraph(run("Text"))), "Text"},
		{paragraph(run("So "), "<m:oMath><m:r><m:t>sin</m:t></m:r></m:oMath>", run(" grows")), "So <var>…</var> grows"},
		{paragraph(run("Call "), run("print", `<w:rStyle w:val="K"/>`)), "Call <var>print</var>"},
		{paragraph(`<w:pPr><w:pStyle w:val="S"/></w:pPr>`, run("print")) +
			paragraph(`<w:pPr><w:pStyle w:val="P"/></w:pPr>`, run("Town")), "Town"},
		{paragraph(object("<w:ruby><w:rt>" + run("reading") + "</w:rt><w:rubyBase>" + run("Word") +
			"</w:rubyBase></w:ruby>")), "Word"},
	} {
		expect(t, c.body, translate(t, "a.docx", docx(c.body).zipped(), englishToFrench, capitals).segments, c.want)
	}
}

func TestWordMarkupFollowsItsWords(t *testing.T) {
	for _, c := range []struct{ source, translation, want string }{
		{run("A ") + run("red", bold) + run(" car"), "Une <auto> {0}rouge{1}", run("Une &lt;auto&gt; ") +
			run("rouge", bold)},
		{run("A ") + field("HYPERLINK x", "red") + run(" car") + footnote + run("."), "Une auto{2} {0}rouge{1}.",
			run("Une auto") + footnote + run(" ") + field("HYPERLINK x", "rouge") + run(".")},
		{run("A ") + start(1) + run("red") + end(1) + run(" car"), "Une auto {0}rouge{1}",
			run("Une auto ") + start(1) + run("rouge") + end(1)},
		{run("A ") + "<w:ins>" + run("red ") + "</w:ins>" + run("car"), "Une auto {0}rouge{1} ici",
			run("Une auto ") + "<w:ins>" + run("rouge ") + "</w:ins>" + run("ici")},
		{run("Only") + run(" 25", italic), "Juste {0}", run("Juste") + run(" 25", italic)},
		{run("A ") + run("red ", bold) + run(" car"), "Un {0}rouge{1} ici", run("Un ") + run("rouge ", bold) +
			run(" ici")},
		{run("Go", bold) + deletion, "Va", run("Va", bold) + deletion},
	} {
		got := translate(t, "a.docx", docx(paragraph(c.source)).zipped(), englishToFrench, saying(c.translation))
		expect(t, c.translation, content(got.parts["main.xml"]), paragraph(c.want))
	}
}

func TestATextBoxAndItsFallbackGetOneTranslation(t *testing.T) {
	body := func(alternative, inner, outer string) string {
		box := "<w:txbxContent>" + paragraph(run(inner)) + "</w:txbxContent>"
		return paragraph(object(`<w:drawing><wp:docPr descr="`+alternative+`"/>`+box+box+"</w:drawing>"), run(outer))
	}
	got := translate(t, "a.docx", docx(body("A &quot;cat&quot;&#10;Dog", "In", "Out")).zipped(), englishToFrench,
		capitals)
	expect(t, "segments", got.segments, `A "cat"|Dog|In|Out`)
	expect(t, "body", content(got.parts["main.xml"]), body("A &quot;CAT&quot;&#10;DOG", "IN", "OUT"))
}

func TestWordGetsTheTargetsLanguageAndDirection(t *testing.T) {
	source := docx(paragraph(`<w:pPr><w:keepNext/><w:jc w:val="left"/></w:pPr>`,
		run("Go", bold, `<w:lang w:val="en-US"/>`)))
	got := translate(t, "a.docx", source.zipped(), englishToFrench, capitals)
	expectIn(t, got.parts["main.xml"], `<w:lang w:val="fr-FR"/>`)
	expectIn(t, got.parts["styles.xml"], `<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="fr-FR"/></w:rPr>`)

	got = translate(t, "a.docx", source.zipped(), document.Options{SourceLang: "en", TargetLang: "he"}, saying("לך"))
	expectIn(t, got.parts["main.xml"], "<w:keepNext/><w:bidi/><w:jc", `<w:b/><w:bCs/><w:rtl/><w:lang w:bidi="he-IL"`)
	got = translate(t, "a.docx", got.zipped(), document.Options{SourceLang: "he", TargetLang: "en"}, saying("Go"))
	expectIn(t, got.parts["main.xml"], "<w:keepNext/><w:jc", "<w:bCs/><w:lang")
}

func TestSlidesAndTheirChartsAreTranslated(t *testing.T) {
	slide := func(lang, first, second, label string) string {
		return `<a:p><a:pPr algn="l"/><a:r><a:rPr lang="` + lang + `"/><a:t>` + first + `</a:t></a:r>` +
			`<a:r><a:rPr lang="` + lang + `"><a:hlinkClick r:id="1"/></a:rPr><a:t>` + second + `</a:t></a:r>` +
			`<a:fld type="slidenum"><a:t>n</a:t></a:fld><a:endParaRPr lang="` + lang + `"/></a:p>` +
			`<c:strCache><c:v>` + label + `</c:v></c:strCache><c:numCache><c:v>1e3</c:v></c:numCache>`
	}
	empty := root("p:sld", `<a:p><a:endParaRPr lang="en-US"/></a:p>`)
	source := ooxml(parts{
		"main.xml": root("p:presentation", ""), "slide2.xml": empty,
		"slide1.xml": root("p:sld", slide("en-US", "Read more ", "here", "Pears")),
	})
	got := translate(t, "a.pptx", source.zipped(), englishToFrench, capitals)
	expect(t, "slide", content(got.parts["slide1.xml"]), slide("fr-FR", "READ MORE ", "HERE", "PEARS"))
	expect(t, "a slide with no text", got.parts["slide2.xml"], empty)
	got = translate(t, "a.pptx", source.zipped(), document.Options{TargetLang: "ar"}, capitals)
	expectIn(t, got.parts["slide1.xml"], `<a:pPr rtl="1" algn="r"/>`)
}

// randomContent returns runs, wrappers, fields and ranges, of which the last may overlap anything.
func randomContent(random *rand.Rand, depth int, ranges *int) string {
	var xml string
	for range random.IntN(6) {
		switch choice := random.IntN(12); {
		case choice < 5:
			xml += run([]string{"one ", "Two", " ", ", ", "3", " four five"}[random.IntN(6)],
				[]string{"", bold, italic}[random.IntN(3)])
		case choice == 5:
			xml += []string{footnote, deletion, object("<w:tab/>"), object("<w:br/>")}[random.IntN(4)]
		case choice < 8:
			xml += []func(int) string{start, end}[*ranges%2](*ranges / 2)
			*ranges++
		case depth == 0:
		case choice < 10:
			xml += "<w:ins>" + randomContent(random, depth-1, ranges) + "</w:ins>"
		default:
			code := fieldStart([]string{"PAGE", "HYPERLINK x"}[random.IntN(2)])
			if random.IntN(4) == 0 {
				code = "<w:ins>" + code + "</w:ins>"
			}
			xml += code + randomContent(random, depth-1, ranges) + fieldEnd
		}
	}
	return xml
}

func TestNoTranslationBreaksAFieldOrARange(t *testing.T) {
	structure := regexp.MustCompile(`<w:(?:fldChar|instrText|commentRange|footnoteRef|ins>|delText|tab|br)[^<]*`)
	innermostField := regexp.MustCompile(`<w:fldChar w:fldCharType="begin"/><w:instrText>[\w ]+` +
		`<w:fldChar w:fldCharType="separate"/><w:fldChar w:fldCharType="end"/>`)
	for seed := range uint64(2000) {
		random, ranges := rand.New(rand.NewPCG(seed, 0)), 0
		source := paragraph(randomContent(random, 3, &ranges))
		nonsense := func(text markup.Text) markup.Text { return pseudo.Nonsense(random, text) }
		got := content(translate(t, "a.docx", docx(source).zipped(), englishToFrench, nonsense).parts["main.xml"])

		before, after := structure.FindAllString(source, -1), structure.FindAllString(got, -1)
		isWhole := slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after)))
		for id := range ranges / 2 {
			isWhole = isWhole && strings.Index(got, start(id)) < strings.Index(got, end(id))
		}
		fields := strings.Join(slices.DeleteFunc(after, func(tag string) bool {
			return !strings.Contains(tag, "fldChar") && !strings.Contains(tag, "instrText")
		}), "")
		for innermostField.MatchString(fields) {
			fields = innermostField.ReplaceAllString(fields, "")
		}
		if !isWhole || fields != "" {
			t.Fatalf("seed %d:\n%s\nbecame\n%s", seed, source, got)
		}
	}
}
