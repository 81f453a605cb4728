package learn

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// Tables counts a corpus's phrases, as Tables 1 and 3 of Loáiciga et al. (2014) do.
type Tables struct {
	Sentences       int
	NoEnglishPhrase int // sentences with no finite English phrase
	FrenchPhrases   int
	FrenchUnpaired  int             // French phrases that are no English phrase's partner
	English         map[string]*Row // by English tense
	Total           Row
}

// Row counts how the English phrases of one tense were paired.
type Row struct {
	Phrases        int
	NoFrenchPhrase int // their translation has no finite phrase
	NotLinked      int // it has some, but no link leads to one
	Paired         int
	French         map[string]int // the paired ones, by their partner's tense
}

// NewTables returns empty tables.
func NewTables() *Tables {
	t := &Tables{English: map[string]*Row{}, Total: Row{French: map[string]int{}}}
	for _, tense := range verbs.Tenses("en") {
		t.English[tense] = &Row{French: map[string]int{}}
	}
	return t
}

// Count adds a pair of sentences.
func (t *Tables) Count(p verbpair.Pair) {
	t.Sentences++
	t.NoEnglishPhrase += countIf(len(p.English.Phrases) == 0)
	paired := map[int]bool{}
	for i, phrase := range p.English.Phrases {
		for _, row := range []*Row{t.English[phrase.Tense], &t.Total} {
			row.Phrases++
			switch {
			case len(p.French.Phrases) == 0:
				row.NoFrenchPhrase++
			case p.Partners[i] == verbpair.None:
				row.NotLinked++
			default:
				row.Paired++
				row.French[p.FrenchTense(i)]++
				paired[p.Partners[i]] = true
			}
		}
	}
	t.FrenchPhrases += len(p.French.Phrases)
	t.FrenchUnpaired += len(p.French.Phrases) - len(paired)
}

// Summary gives the totals in a line.
func (t *Tables) Summary() string {
	return fmt.Sprintf(
		"paired %d of %d English phrases; dropped %d with no finite French phrase and %d not linked to one",
		t.Total.Paired, t.Total.Phrases, t.Total.NoFrenchPhrase, t.Total.NotLinked)
}

func (t *Tables) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Sentence pairs: %d, of which %d have no finite English phrase\n", t.Sentences, t.NoEnglishPhrase)
	fmt.Fprintf(&b, "French phrases: %d, of which %d are in no pair\n", t.FrenchPhrases, t.FrenchUnpaired)
	for _, write := range []func(io.Writer){t.writePaired, t.writeTranslations} {
		table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		write(table)
		_ = table.Flush() // a Builder does not fail
	}
	return b.String()
}

func (t *Tables) eachRow(visit func(name string, row *Row)) {
	for _, tense := range verbs.Tenses("en") {
		visit(tense, t.English[tense])
	}
	visit("total", &t.Total)
}

func (t *Tables) writePaired(w io.Writer) {
	fmt.Fprintln(w, "\nTable 1: finite phrases by English tense")
	fmt.Fprintln(w, "English\tphrases\tno French phrase\tnot linked\tpaired")
	t.eachRow(func(name string, row *Row) {
		paired := share(row.Paired, row.Phrases)
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%s\n", name, row.Phrases, row.NoFrenchPhrase, row.NotLinked, paired)
	})
}

// writeTranslations leaves out the French tenses that never occur.
func (t *Tables) writeTranslations(w io.Writer) {
	var columns []string
	for _, tense := range verbs.Tenses("fr") {
		if t.Total.French[tense] > 0 {
			columns = append(columns, tense)
		}
	}
	fmt.Fprintln(w, "\nTable 3: French tenses of each English tense")
	fmt.Fprintln(w, strings.Join(append([]string{"English"}, columns...), "\t"))
	t.eachRow(func(name string, row *Row) {
		cells := []string{name}
		for _, tense := range columns {
			cells = append(cells, share(row.French[tense], row.Paired))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	})
}

func share(part, whole int) string {
	if part == 0 {
		return "-"
	}
	return fmt.Sprintf("%d (%.0f%%)", part, 100*float64(part)/float64(whole))
}
