// Package glossary holds terms with their translations, and finds them in a text in time that does not
// depend on their number. Package termfile reads them from a file.
package glossary

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/token"
)

// MaxTerms is the most terms in a glossary, and MaxTermBytes the longest term or translation.
const MaxTerms, MaxTermBytes = 1_000_000, 1000

// A Glossary is a trie whose edges are the words and punctuation marks of its source terms.
// Once filled, it is safe for concurrent use. The zero value is empty.
type Glossary struct {
	edges map[edge]int32
	// entries holds the terms that end at each node. Those of one node differ only in case.
	entries map[int32][]entry
	// added counts the terms that AddTerm has taken, and digest hashes them in order.
	added  int
	digest hash.Hash
	// hasLanguages is set by For. source and target are nil for a language whose endings are not listed.
	hasLanguages   bool
	source, target *morphology
}

// An edge leaves a node of the trie for one atom of a term. The root is node 0.
type edge struct {
	from int32
	atom string
}

type entry struct{ source, target string }

// FromMap returns a glossary of terms and their translations.
func FromMap(terms map[string]string) (*Glossary, error) {
	g := new(Glossary)
	for _, source := range slices.Sorted(maps.Keys(terms)) {
		if _, err := g.AddTerm(source, terms[source]); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// AddTerm adds a term and its translation. If the term already has another translation, the glossary keeps that one,
// and AddTerm returns it.
func (g *Glossary) AddTerm(source, target string) (earlier string, err error) {
	source, target = oneLine(source), oneLine(target)
	switch {
	case g.added == MaxTerms:
		return "", fmt.Errorf("a glossary may have %d terms at most", MaxTerms)
	case max(len(source), len(target)) > MaxTermBytes:
		return "", fmt.Errorf("a term may have %d bytes at most", MaxTermBytes)
	case source == "":
		return "", fmt.Errorf("%q has no source term", target)
	case target == "":
		return "", fmt.Errorf("%q has no translation; to keep a term as it is, give it as its own translation", source)
	case g.added == 0:
		g.edges, g.entries, g.digest = map[edge]int32{}, map[int32][]entry{}, sha256.New()
	}
	g.added++
	fmt.Fprintf(g.digest, "%s\t%s\n", source, target)
	if kept := g.insert(source, target); kept != target {
		return kept, nil
	}
	return "", nil
}

// Len returns the number of terms that have been added.
func (g *Glossary) Len() int { return g.added }

// Checksum identifies the terms and their order. It is empty for an empty or a nil glossary.
func (g *Glossary) Checksum() string {
	if g == nil || g.added == 0 {
		return ""
	}
	return fmt.Sprintf("%x", g.digest.Sum(nil)[:8])
}

// oneLine trims a term, and makes one space of each run of spaces and line breaks in it.
func oneLine(term string) string {
	isBreak := func(r rune) bool { return r == ' ' || unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(term, isBreak), " "))
}

// insert adds a term to the trie, unless it is there already. It returns the translation that the trie then has.
func (g *Glossary) insert(source, target string) string {
	source = norm.NFC.String(strings.Join(strings.Fields(source), " "))
	var node int32
	for _, atom := range atoms(source) {
		step := edge{node, fold(atom.In(source))}
		node = g.edges[step]
		if node == 0 {
			node = int32(len(g.edges) + 1)
			g.edges[step] = node
		}
	}
	for _, e := range g.entries[node] {
		if e.source == source {
			return e.target
		}
	}
	g.entries[node] = append(g.entries[node], entry{source, target})
	return target
}

// A Match is a term in a text.
type Match struct {
	token.Span
	// Target is the term's translation, with any capitals that the text adds to the term, except the one that starts a
	// sentence. It is in the plural if the term is, and the target language's plural is regular.
	Target string
	// AnyCase says that the glossary has the translation in lower case and the text does not have the term all in
	// capitals, so that the model's own capitalization may stand.
	AnyCase bool
	// lemma is the translation as the glossary has it, or is empty if that may not be inflected.
	lemma      string
	morphology *morphology
}

// Find returns the terms of a text in order. Of two that overlap, the longer is taken. A term's lower-case letters
// match either case. Its capitals match only capitals, unless anyCase is set. After For, it finds plurals too.
func (g *Glossary) Find(s string, anyCase bool) []Match {
	spans := atoms(s)
	folded, singulars := make([]string, len(spans)), make([][]string, len(spans))
	for i, span := range spans {
		folded[i] = fold(span.In(s))
		singulars[i] = g.source.singularsOf(folded[i])
	}
	var exact, plurals []Match
	// walk follows the trie from a node, which the atoms [first, next) lead to. isPlural says that one of those atoms
	// was read as the plural of the trie's word.
	var walk func(node int32, first, next int, isPlural bool)
	walk = func(node int32, first, next int, isPlural bool) {
		if next > first {
			span := token.Span{Start: spans[first].Start, End: spans[next-1].End}
			e, found := choose(g.entries[node], span.In(s), anyCase)
			switch {
			case !found || !isWhole(s, span):
			case !isPlural:
				exact = append(exact, g.match(e, e.target, s, span))
			case !e.isName():
				plurals = append(plurals, g.match(e, g.target.plural(e.target), s, span))
			}
		}
		if next == len(spans) {
			return
		}
		if child := g.edges[edge{node, folded[next]}]; child != 0 {
			walk(child, first, next+1, isPlural)
		}
		for _, singular := range singulars[next] {
			if child := g.edges[edge{node, singular}]; child != 0 {
				walk(child, first, next+1, true)
			}
		}
	}
	for first := range spans {
		walk(0, first, first, false)
	}
	// A plural that has an entry of its own comes first, and so wins.
	return longestFirst(append(exact, plurals...), len(s))
}

// match returns the Match of an entry at a span of s. form is the form of its translation that is wanted there.
func (g *Glossary) match(e entry, form, s string, span token.Span) Match {
	m := Match{Span: span, Target: entry{e.source, form}.adapted(s, span), morphology: g.target}
	m.AnyCase = hasLower(m.Target) && e.target == strings.ToLower(e.target)
	if g.hasLanguages && !e.isName() {
		m.lemma = e.target
	}
	return m
}

// isName reports whether an entry keeps a name as it is. A name has no other forms.
func (e entry) isName() bool { return e.source == e.target && e.source != strings.ToLower(e.source) }

// longestFirst drops each match that overlaps a longer one, or one of equal length that is listed before it.
// bytes is the text's length.
func longestFirst(matches []Match, bytes int) []Match {
	if len(matches) < 2 {
		return matches
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return b.Len() - a.Len() })
	taken := make([]bool, bytes)
	var kept []Match
	for _, m := range matches {
		if slices.Contains(taken[m.Start:m.End], true) {
			continue
		}
		for i := m.Start; i < m.End; i++ {
			taken[i] = true
		}
		kept = append(kept, m)
	}
	slices.SortFunc(kept, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	return kept
}

// choose returns the entry with the most capitals, among those whose capitals are all in the written term too.
func choose(entries []entry, written string, anyCase bool) (best entry, found bool) {
	most := -1
	for _, e := range entries {
		capitals, fits := sharedCapitals(e.source, written)
		if !fits {
			capitals = -1
		}
		if capitals > most || anyCase && !found {
			best = e
			most = capitals
			found = true
		}
	}
	return best, found
}

// sharedCapitals counts the capitals of a term, and reports whether a text with the same letters has them all.
func sharedCapitals(term, written string) (count int, all bool) {
	for _, r := range term {
		if !unicode.IsLetter(r) {
			continue
		}
		written = strings.TrimLeftFunc(written, func(r rune) bool { return !unicode.IsLetter(r) })
		other, size := utf8.DecodeRuneInString(written)
		written = written[size:]
		if unicode.IsUpper(r) && !unicode.IsUpper(other) {
			return 0, false
		}
		if unicode.IsUpper(r) {
			count++
		}
	}
	return count, true
}

// adapted returns the translation of the term at a span of s, with the capitals that s adds to the term.
func (e entry) adapted(s string, span token.Span) string {
	written := span.In(s)
	first, size := utf8.DecodeRuneInString(written)
	own, _ := utf8.DecodeRuneInString(e.source)
	switch {
	case !unicode.IsUpper(first):
		return e.target
	case len(written) > size && !hasLower(written) && hasLower(e.source):
		return strings.ToUpper(e.target)
	case !unicode.IsUpper(own) && !token.StartsSentence(s, span.Start):
		return token.Capitalize(e.target)
	}
	return e.target
}

func hasLower(s string) bool { return strings.ContainsFunc(s, unicode.IsLower) }

// atoms cuts a text into runs of letters and digits, and single other characters. White space only parts them.
func atoms(s string) []token.Span {
	spans := make([]token.Span, 0, len(s)/4)
	inRun := false
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		joins := token.InSpacedWord(r)
		switch {
		case joins && inRun:
			spans[len(spans)-1].End += size
		case !unicode.IsSpace(r):
			spans = append(spans, token.Span{Start: at, End: at + size})
		}
		inRun = joins
		at += size
	}
	return spans
}

// fold normalizes an atom's case, accents and typography, so that atoms which should match are equal.
func fold(atom string) string {
	switch atom {
	case "’":
		return "'"
	case "\u2010", "\u2011":
		return "-"
	}
	return norm.NFC.String(strings.ToLower(atom))
}

// isWhole reports whether a span is no part of a longer word, as "mail" is of "e-mail" and "don" of "don't".
func isWhole(s string, span token.Span) bool {
	before, size := utf8.DecodeLastRuneInString(s[:span.Start])
	if (before == '-' || before == '_') && token.InSpacedWord(token.RuneBefore(s, span.Start-size)) {
		return false
	}
	after, size := utf8.DecodeRuneInString(s[span.End:])
	rest := s[span.End+size:]
	ending := rest[:len(rest)-len(strings.TrimLeftFunc(rest, token.InSpacedWord))]
	switch after {
	case '-', '_':
		return ending == ""
	case '\'', '’':
		return !strings.EqualFold(ending, "t")
	}
	return true
}
