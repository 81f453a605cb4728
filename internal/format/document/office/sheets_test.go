package office_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"
)

// words names the cells A1 to C3 of the first sheet, row by row.
var words = strings.Fields("aa ba ca ab bb cb ac bc cc")

// xlsx returns a workbook whose first sheet has the words, a table over them, and more XML after its cells.
func xlsx(more, names string) parts {
	var rows, shared string
	for row := range 3 {
		rows += fmt.Sprintf(`<row><c t="s"><v>%d</v></c><c r="B%d" t="s"><v>%d</v></c>`, 2*row, row+1, 2*row+1) +
			`<c t="inlineStr"><is><t>` + words[3*row+2] + `</t></is></c></row>`
		shared += "<si><t>" + words[3*row] + "</t></si><si><r><t>" + words[3*row+1] + "</t></r></si>"
	}
	return ooxml(parts{
		"main.xml": root("workbook",
			`<sheet name="It's one" r:id="worksheet1.xml"/><sheet name="Two" r:id="worksheet2.xml"/>`+names),
		"worksheet1.xml":    root("worksheet", rows+more),
		"worksheet2.xml":    root("worksheet", ""),
		"sharedStrings.xml": root("sst", shared),
	}).with("_rels/main.xml.rels", relationships("worksheet1.xml", "worksheet2.xml"))
}

// kept returns the words that have no segment.
func kept(r result) string {
	var missing []string
	for _, word := range words {
		if !strings.Contains("|"+r.segments+"|", "|"+word+"|") {
			missing = append(missing, word)
		}
	}
	return strings.Join(missing, " ")
}

var all = strings.Join(words, " ")

func TestTextsThatAFormulaReadsStay(t *testing.T) {
	const names = `<definedName name="List">'It''s one'!$C$1:$C$2</definedName>` +
		`<definedName name="Loop">Loop+List</definedName>` +
		`<definedName name="_xlnm.Print_Area">'It''s one'!$A$1:$C$3</definedName>`
	for formula, want := range map[string]string{
		`SUM(A:C, List)+COUNTA( A1:C3 )+1.5E3`:   "",
		`"A1"&Two!A1&[1]Other!A1&LOG10(2)`:       "",
		`B2`:                                     "bb",
		`COUNTIF($A$2:A9,"x")`:                   "ab ac",
		`SUM(A1="x",(B1:B2="y")*1)`:              "aa ba bb",
		`VLOOKUP(1,'It''s one'!C:C,1)`:           "ca cb cc",
		`MATCH(1,2:2)`:                           "ab bb cb",
		`LEN(Two:Three!A1)`:                      "aa",
		`INDEX(loop,1)`:                          "ca cb",
		`SUM(OFFSET(A1,0,0,B3))`:                 "aa bc",
		`SUM(INDIRECT(A1))`:                      "aa",
		`OFFSET(A1,1,1)`:                         all,
		`SUM(OFFSET(A1,1,1)="x")`:                all,
		`LEN(OFFSET(List,1,1))`:                  all,
		`INDIRECT("B"&2)`:                        all,
		`COUNTIF(A1:INDEX(Two!A:A,3),"x")`:       all,
		`COUNTIF('It''s one'!A1:'It''s one'!B2)`: all,
	} {
		source := xlsx("<f>"+html.EscapeString(formula)+"</f>", names)
		got := translate(t, "a.xlsx", source.zipped(), englishToFrench, capitals)
		expect(t, formula, kept(got), want)
		if len(got.omissions) != len(strings.Fields(want)) {
			t.Errorf("%s: got the omissions %v", formula, got.omissions)
		}
	}
}

func TestTextsThatRulesAndTablesNeedStay(t *testing.T) {
	for more, want := range map[string]string{
		`<f t="shared" ref="D1:D2">LEN(A1)&amp;$C$1</f>`:                                              "aa ca ab",
		`<dataValidation type="list" sqref="A1"><formula1>"BB, cc"</formula1></dataValidation>`:       "aa bb cc",
		`<conditionalFormatting sqref="A2:C3"><formula>$B2="x"</formula></conditionalFormatting>`:     "bb bc",
		`<conditionalFormatting sqref="A:A"><cfRule type="duplicateValues"/></conditionalFormatting>`: "aa ab ac",
		`<autoFilter ref="A1:C3"><filterColumn colId="1"/></autoFilter>`:                              "bb bc",
	} {
		expect(t, more, kept(translate(t, "a.xlsx", xlsx(more, "").zipped(), englishToFrench, capitals)), want)
	}
	for formula, want := range map[string]string{
		"SUM(T[ba])": "ba", "LEN([@ba])": "ba bb bc", "T[[#This Row],[aa]]": "aa ab ac",
		"INDEX(T,1)": "aa ba ab bb ac bc",
	} {
		source := withTable(xlsx("<f>"+formula+"</f>", ""), "")
		expect(t, formula, kept(translate(t, "a.xlsx", source.zipped(), englishToFrench, capitals)), want)
	}
	pivot := root("pivotCacheDefinition", `<cacheField name="ba"><s v="cc"/></cacheField>`)
	source := ooxml(xlsx("", "").with("pivotCacheDefinition.xml", pivot))
	expect(t, "pivot", kept(translate(t, "a.xlsx", source.zipped(), englishToFrench, capitals)), "ba cc")
}

// withTable adds a table over the columns A and B to a workbook.
func withTable(book parts, inColumn string) parts {
	table := root("table", `<tableColumn name="aa"/><tableColumn name="ba">`+inColumn+"</tableColumn>")
	table = strings.Replace(table, "<table", `<table displayName="T" ref="A1:B3"`, 1)
	return ooxml(book.with("table.xml", table)).with("_rels/worksheet1.xml.rels", relationships("table.xml"))
}

func TestATablesHeadingsEqualItsColumnsAndDifferFromEachOther(t *testing.T) {
	plain := withTable(xlsx("", ""), "")
	formatted := strings.Replace(plain["sharedStrings.xml"], "<t>ba</t>", "<t>b</t></r><r><rPr><b/></rPr><t>a</t>", 1)
	for name, c := range map[string]struct {
		source    parts
		translate translator
		want      string
	}{
		"free":        {plain, capitals, "AA BA"},
		"equal":       {plain, saying("R&D"), "R&amp;D ba"},
		"the other's": {plain, saying("BA"), "aa BA"},
		"too long":    {plain, saying(strings.Repeat("x", 256)), "aa ba"},
		"formatted":   {plain.with("sharedStrings.xml", formatted), capitals, "AA ba"},
		"computed":    {withTable(xlsx("", ""), "<totalsRowFormula>SUM(T[aa])</totalsRowFormula>"), capitals, "aa BA"},
		"named":       {withTable(xlsx("", `<definedName name="N">T[ba]</definedName>`), ""), capitals, "AA ba"},
		"queried":     {withTable(xlsx("", "").with("connections.xml", "<a/>"), ""), capitals, "aa ba"},
	} {
		got := translate(t, "a.xlsx", c.source.zipped(), englishToFrench, c.translate)
		first, second, _ := strings.Cut(c.want, " ")
		expectIn(t, got.parts["table.xml"], `<tableColumn name="`+first+`"/><tableColumn name="`+second+`">`)
		cells := strings.Split(got.parts["sharedStrings.xml"], "</si>")
		expect(t, name, regexp.MustCompile("<[^>]*>").ReplaceAllString(cells[0]+" "+cells[1], ""), c.want)
		if left := strings.Count(c.want, "aa") + strings.Count(c.want, "ba"); len(got.omissions) != left {
			t.Errorf("%s: got the omissions %v", name, got.omissions)
		}
	}
}

func TestATranslatedCellIsTextThatExcelTakes(t *testing.T) {
	for _, c := range []struct{ source, translation, want string }{
		{"Sum", "=+ SUM(A1)", "SUM(A1)"},
		{"- item", "- point", "- point"},
		{"=SUM(one)", "=A1", "=SUM(one)"},
		{"Go_x000D_&#10;", "a_x0041_", "a_x005F_x0041__x000D_\n"},
		{"Long", strings.Repeat("a", 32768), "Long"},
	} {
		cell := func(text string) string { return `<si><t xml:space="preserve">` + text + "</t></si>" }
		source := ooxml(parts{"main.xml": root("workbook", ""), "sharedStrings.xml": root("sst", cell(c.source))})
		got := translate(t, "a.xlsx", source.zipped(), englishToFrench, saying(c.translation))
		expect(t, c.source, content(got.parts["sharedStrings.xml"]), cell(c.want))
	}
}

func TestTheCodesOfAHeaderStay(t *testing.T) {
	source := ooxml(parts{"main.xml": root("workbook",
		`<oddFooter>&amp;C&amp;"Arial,Bold"&amp;12Page &amp;P</oddFooter>`)})
	got := translate(t, "a.xlsx", source.zipped(), englishToFrench, saying("{0} R&D"))
	expectIn(t, got.parts["main.xml"], `>&amp;C&amp;"Arial,Bold"&amp;12&amp;P R&amp;&amp;D<`)
}

// ods returns a spreadsheet whose rows 2 to 3 and columns B to C repeat a word.
func ods(formula, more string) parts {
	cell := func(attributes, text string) string {
		return "<table:table-cell " + attributes + "><text:p>" + text + "</text:p></table:table-cell>"
	}
	twice := `table:number-columns-repeated="2"`
	return openDocument("", `<office:spreadsheet><table:table table:name="My sheet">`+
		"<table:table-row>"+cell("", "aa")+cell(twice, "ba")+cell(`office:value-type="date"`,
		"May")+"</table:table-row>"+
		`<table:table-row table:number-rows-repeated="2">`+cell("", "ab")+cell(twice, "bb")+"</table:table-row>"+
		"<table:table-row>"+cell("", "ac")+cell(`table:formula="`+html.EscapeString(formula)+`"`, "result")+
		"</table:table-row></table:table>"+more+"</office:spreadsheet>")
}

func TestTextsThatAnOpenDocumentFormulaReadsStay(t *testing.T) {
	const more = `<table:named-range table:name="Top" table:cell-range-address="$'My sheet'.$A$1:.$B$1"/>`
	for formula, want := range map[string]string{
		`of:=SUM([.A1:.C4];Top)&[$Other.A1]`:  "aa|ba|ab|bb|ac",
		`oooc:=LEN([.C3])`:                    "aa|ba|ab|ac",
		`of:=MATCH(1;[$'My sheet'.$A$3:.A4])`: "aa|ba|bb",
		`of:=INDEX(Top;1)`:                    "ab|bb|ac",
		`of:=COUNTIF([.A:.A];"x")`:            "ba|bb",
	} {
		expect(t, formula, translate(t, "a.ods", ods(formula, more).zipped(), englishToFrench, capitals).segments, want)
	}
	repeated := openDocument("", `<table:table-cell office:string-value="Go"><text:p>Go</text:p></table:table-cell>`)
	expectIn(t, translate(t, "a.ods", repeated.zipped(), englishToFrench, capitals).parts["content.xml"],
		`"GO"><text:p>GO<`)
	list := `<table:content-validation table:condition="of:cell-content-is-in-list(&quot;aa&quot;;&quot;bb&quot;)"/>`
	expect(t, "list", translate(t, "a.ods", ods("of:=1", list).zipped(), englishToFrench, capitals).segments,
		"ba|ab|ac")
}
