package job

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/document"
)

// A layout writes a file of one format. In entry, $key, $text and $n stand for an entry's key, its text and its number.
type layout struct {
	name, head, entry, separator, tail string
	// keyedByText says that a changed text is another entry.
	keyedByText bool
}

var layouts = []layout{
	{name: "a.json", head: "{\n", entry: `  "$key": "$text"`, separator: ",\n", tail: "\n}\n"},
	{name: "nested.json", head: "{", entry: `"$key":{"label":"$text"}`, separator: ",", tail: "}"},
	{
		name: "a.xml", head: "<resources>\n", entry: "  <!-- A note -->\n  <string name=\"$key\">$text</string>\n",
		tail: "</resources>\n",
	},
	{name: "a.strings", entry: "/* A note */\n\"$key\" = \"$text\";\n", separator: "\n"},
	{
		name: "a.stringsdict", head: "<plist><dict>\n", tail: "</dict></plist>\n",
		entry: "<key>$key</key>\n<dict><key>NSStringLocalizedFormatKey</key><string>$text</string></dict>\n",
	},
	{
		name: "a.xcstrings", head: "{\"sourceLanguage\": \"en\", \"strings\": {\n", separator: ",\n", tail: "\n}}\n",
		entry: `"$key": {"localizations": {"en": {"stringUnit": {"state": "translated", "value": "$text"}}}}`,
	},
	{name: "a.properties", entry: "# A note\n$key=$text\n"},
	{name: "a.yml", head: "en:\n", entry: "  $key:\n    label: $text # a note\n"},
	{name: "a.po", head: poHeader, entry: "#: a.c\nmsgid \"$text\"\nmsgstr \"\"\n", separator: "\n", keyedByText: true},
	{
		name: "a.ts", head: "<TS version=\"2.1\">\n<context>\n  <name>C</name>\n", tail: "</context>\n</TS>\n",
		keyedByText: true,
		entry:       "  <message>\n    <source>$text</source>\n    <translation type=\"unfinished\"/>\n  </message>\n",
	},
	{
		name: "a.xlf", head: "<xliff version=\"1.2\"><file source-language=\"en\"><body>\n",
		tail:  "</body></file></xliff>\n",
		entry: "  <trans-unit id=\"$key\">\n    <source>$text</source>\n  </trans-unit>\n",
	},
	{
		name: "two.xlf", head: "<xliff version=\"2.0\" srcLang=\"en\"><file id=\"f\">\n", tail: "</file></xliff>\n",
		entry: "  <unit id=\"$key\"><segment><source>$text</source></segment></unit>\n",
	},
	{name: "a.md", entry: "$text\n", separator: "\n"},
	{name: "list.md", head: "```\ncode\n```\n\n", entry: "- $text\n"},
	{
		name: "a.html", head: "<html lang=\"en\"><body>\n", entry: "<p class=\"$key\">$text</p>\n",
		tail: "</body></html>\n",
	},
	{name: "a.srt", entry: "$n\n00:00:01,000 --> 00:00:02,000\n$text.\n", separator: "\n"},
	{name: "a.vtt", head: "WEBVTT\n\n", entry: "00:01.000 --> 00:02.000\n$text.\n", separator: "\n"},
}

// nameFor returns a word of its own for each number.
func nameFor(n int) string {
	return fmt.Sprintf("z%c%c%cz", 'a'+n/676%26, 'a'+n/26%26, 'a'+n%26)
}

// A history is a source and what has happened to its translation, kept without any parser of the formats.
type history struct {
	*project
	layout
	random  *rand.Rand
	lineEnd string
	entries []entry
	// kept holds all that people have written, and gone the texts that the source no longer has.
	kept, gone []string
	names      int
}

type entry struct {
	key, text string
	// byPerson says that a person has translated it, and stale that its text has changed since the last run.
	byPerson, stale bool
}

func (h *history) newText(word string) string {
	h.names++
	return word + " " + nameFor(h.names)
}

func (h *history) add(at int) {
	text := h.newText("Boat")
	h.entries = slices.Insert(h.entries, at, entry{key: nameFor(h.names), text: text})
}

// change makes a developer's or a translator's change.
func (h *history) change() {
	i := h.random.IntN(len(h.entries))
	switch e := &h.entries[i]; h.random.IntN(5) {
	case 0:
		h.add(h.random.IntN(len(h.entries) + 1))
	case 1:
		if len(h.entries) > 1 {
			h.gone, h.entries = append(h.gone, e.text), slices.Delete(h.entries, i, i+1)
		}
	case 2:
		h.gone, e.text = append(h.gone, e.text), h.newText("Ship")
		e.byPerson = e.byPerson && !h.keyedByText
		e.stale = e.byPerson
	case 3:
		moved := *e
		h.entries = slices.Insert(slices.Delete(h.entries, i, i+1), h.random.IntN(len(h.entries)), moved)
	case 4:
		if machine := strings.ToUpper(e.text); strings.Contains(h.output(), machine) {
			h.kept, e.byPerson = append(h.kept, h.newText("Meu")), true
			h.edit(h.Output, machine, h.kept[len(h.kept)-1])
		}
	}
}

func (h *history) writeSource() {
	var entries []string
	for i, e := range h.entries {
		filler := strings.NewReplacer("$key", e.key, "$text", e.text, "$n", fmt.Sprint(i+1))
		entries = append(entries, filler.Replace(h.entry))
	}
	h.write(h.name, strings.ReplaceAll(h.head+strings.Join(entries, h.separator)+h.tail, "\n", h.lineEnd))
}

// faults lists what is wrong with the output after a run.
func (h *history) faults(s Summary) (faults []string) {
	output := h.output()
	expect := func(text string, count int) {
		if strings.Count(output, text) != count {
			faults = append(faults, fmt.Sprintf("it does not have %q %d times", text, count))
		}
	}
	for _, text := range h.kept {
		expect(text, 1)
	}
	if !strings.HasSuffix(h.name, ".xcstrings") { // Xcode removes a catalog's strings
		for _, text := range h.gone {
			expect(strings.ToUpper(text), 0)
		}
	}
	untranslated := 0
	for i, e := range h.entries {
		if !strings.Contains(output, strings.ToUpper(e.text)) && !e.byPerson {
			untranslated++
		}
		if e.stale && s.Flagged == 0 {
			faults = append(faults, "nothing reports the translation of "+e.text)
		}
		h.entries[i].stale = false
	}
	// A page has no keys, so a new block in the place of a removed one counts as a change to that.
	format, _ := document.FormatOf(h.name)
	if untranslated > 0 && (document.Keyed(format) || untranslated > int(s.Flagged)) {
		faults = append(faults, fmt.Sprintf("%d texts have no translation", untranslated))
	}
	if strings.Count(output, "\n") != strings.Count(output, h.lineEnd) {
		faults = append(faults, "its line ends are mixed")
	}
	return faults
}

func testHistory(t *testing.T, l layout, seed uint64) {
	h := history{project: newProject(t, l.name, "pt/"+l.name), layout: l, random: rand.New(rand.NewPCG(seed, 0))}
	h.lineEnd = []string{"\n", "\r\n"}[seed%2]
	h.write(h.Output, "")
	for i := range 5 {
		h.add(i)
	}
	for range 6 {
		h.writeSource()
		before := h.output()
		if faults := h.faults(h.run()); faults != nil {
			t.Fatalf("seed %d: %q\nsource:\n%s\nbefore:\n%s\nafter:\n%s",
				seed, faults, h.files()[l.name], before, h.output())
		}
		h.expectSettled()
		for range 1 + h.random.IntN(5) {
			h.change()
		}
	}
}

func TestNoHistoryLosesAPersonsTranslation(t *testing.T) {
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			for seed := range uint64(2) {
				testHistory(t, l, seed)
			}
		})
	}
}

func FuzzHistory(f *testing.F) {
	f.Add(uint8(0), uint64(9))
	f.Fuzz(func(t *testing.T, format uint8, seed uint64) { testHistory(t, layouts[int(format)%len(layouts)], seed) })
}
