// Package inspectcmd is the body of nmtx inspect: it describes an exported model, in words or as a drawing.
package inspectcmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

const (
	operatorsPerRow = 6
	// shownWords is how many words of a vocabulary are shown.
	shownWords = 8
)

// Summarize lists a model's shape, vocabularies, size and operators.
func Summarize(f *modelfile.File) string {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-14s%s\n", name, printable(fmt.Sprintf(format, args...)))
	}
	row("network:", "%s", f.Network)
	if origin := f.Origin; origin.Name != "" {
		row("origin:", "%s", origin.Name)
		if origin.Revision != "" {
			row("revision:", "%s", origin.Revision)
		}
		row("licence:", "%s", cmp.Or(origin.License, "not stated"))
	}
	if f.Origin.Prefix != "" {
		row("prefix:", "%q", f.Origin.Prefix)
	}
	row("weights:", "%d, %s", f.Weights, f.Precision)
	row("size:", "%.1f MB", float64(len(f.Bytes))/1e6)
	row("source:", "%s, %s", f.Text.SourceLang, describeVocabulary(f.Source, "words"))
	row("target:", "%s, %s", f.Text.TargetLang, describeVocabulary(f.Target, "words"))
	tokenizer := f.Text.Tokenizer
	if f.Text.Lowercase {
		tokenizer += ", lower case"
	}
	if f.Text.Subwords {
		tokenizer += fmt.Sprintf(", subwords of %d merges", len(f.Text.Merges))
	}
	if f.Text.SourcePieces != nil {
		tokenizer += ", subwords by SentencePiece"
	}
	limit := fmt.Sprintf("%d words", f.Text.MaxLength)
	if f.Text.MaxTokens > 0 {
		limit += fmt.Sprintf(" and %d tokens", f.Text.MaxTokens)
	}
	row("tokenizer:", "%s, sentences of up to %s", tokenizer, limit)
	for _, factor := range f.Factors {
		if factor.Name == models.FormalityFactor {
			row("formality:", "%s", strings.Join(factor.Labels.Words(), " or "))
		} else {
			row("factor:", "%s, %s", factor.Name, describeVocabulary(factor.Labels, "labels"))
		}
	}
	if f.Tense != nil {
		row("tense model:", "%.1f MB", float64(len(f.Tense))/1e6)
	}
	shortlist := "none"
	if f.Shortlist > 0 {
		shortlist = fmt.Sprintf("the %d commonest words, and each sentence's likely ones", f.Shortlist)
	}
	row("shortlist:", "%s", shortlist)
	if f.Search.Beam > 0 {
		row("beam:", "%d", f.Search.Beam)
	}
	row("inputs:", "%s", describePorts(f.Graph.Inputs))
	row("outputs:", "%s", describePorts(f.Graph.Outputs))

	title := "operators:"
	for some := range slices.Chunk(countOperators(f.Graph), operatorsPerRow) {
		row(title, "%s", strings.Join(some, ", "))
		title = "" // only the first row has it
	}
	return b.String()
}

// countOperators lists each operator of a graph and its subgraphs with its count, as in "Gemm 12".
func countOperators(graph *onnx.Graph) []string {
	counts := map[string]int{}
	graph.Walk(func(g *onnx.Graph) {
		for _, n := range g.Nodes {
			kind, _, _ := strings.Cut(n.Op, "_") // without the number of a function
			counts[strings.TrimPrefix(n.Domain+"."+kind, ".")]++
		}
	})
	var operators []string
	for _, op := range slices.Sorted(maps.Keys(counts)) {
		operators = append(operators, op+" "+strconv.Itoa(counts[op]))
	}
	return operators
}

func describeVocabulary(v *vocab.Vocab, kind string) string {
	words := v.Words()
	return fmt.Sprintf("%d %s: %s ...", len(words), kind, strings.Join(words[:min(len(words), shownWords)], " "))
}

func describePorts(all []onnx.Port) string {
	var texts []string
	for _, p := range all {
		texts = append(texts, fmt.Sprintf("%s [%s]", p.Name, strings.Join(p.Dims, ", ")))
	}
	return strings.Join(texts, ", ")
}

// printable keeps a file's text from acting on the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
