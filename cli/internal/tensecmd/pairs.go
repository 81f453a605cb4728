package tensecmd

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// Pairs is the job of nmtx tense pairs.
type Pairs struct {
	Input
	Files
	Output                    string // the file to write; may be ""
	Format                    string // tsv or jsonl
	EnglishTense, FrenchTense string // write only the pairs with this tense; "" for any
}

// phrase is a verb phrase as the commands write it.
type phrase struct {
	Words  []string `json:"words"`
	Tokens []int    `json:"tokens"`
	Lemma  string   `json:"lemma"`
	Tense  string   `json:"tense"`
	Voice  string   `json:"voice"`
}

func newPhrase(s verbs.Sentence, i int) phrase {
	p := s.Phrases[i]
	return phrase{verbpair.Forms(s, p), verbpair.Tokens(s, p), s.Words[p.Main].Lemma, p.Tense, p.Voice}
}

type record struct {
	Line    int  `json:"line"`
	English side `json:"en"`
	French  side `json:"fr"`
}

type side struct {
	phrase
	Sentence string `json:"sentence"`
}

// quoted is how many tokens on each side of a verb are written with it. Without a bound, the output
// would grow with the square of a line's length.
const quoted = 100

func newSide(s verbs.Sentence, i int, tokens []string) side {
	verb := s.Words[s.Phrases[i].Main].Token
	return side{newPhrase(s, i), strings.Join(tokens[max(verb-quoted, 0):min(verb+quoted+1, len(tokens))], " ")}
}

// Run writes each pair of phrases to Output, or else to out, and returns the tables of the whole corpus.
func (j Pairs) Run(ctx context.Context, out io.Writer) (tables *verbpair.Tables, err error) {
	if err := j.check(); err != nil {
		return nil, err
	}
	if j.Output == "" {
		return j.write(ctx, out)
	}
	err = atomicfile.Write(j.Output, func(w io.Writer) error {
		tables, err = j.write(ctx, w)
		return err
	})
	return tables, err
}

func (j Pairs) write(ctx context.Context, w io.Writer) (*verbpair.Tables, error) {
	corpus := j.corpus()
	if err := j.read(ctx, corpus, j.Files); err != nil {
		return nil, err
	}
	if err := j.readLinks(ctx, corpus); err != nil {
		return nil, err
	}
	encoder, sheet := newEncoder(w), csv.NewWriter(w)
	write := func(r record) error { return encoder.Encode(r) }
	if j.Format == "tsv" {
		sheet.Comma, write = '\t', func(r record) error { return sheet.Write(r.cells()) }
		if err := sheet.Write(columns); err != nil {
			return nil, err
		}
	}
	tables := verbpair.NewTables()
	err := corpus.Walk(ctx, func(line int, p verbpair.Pair) error {
		tables.Count(p)
		for i, partner := range p.Partners {
			if partner == verbpair.None || !matches(j.EnglishTense, p.English.Phrases[i].Tense) || !matches(j.FrenchTense, p.FrenchTense(i)) {
				continue
			}
			if err := write(record{line + 1, newSide(p.English, i, corpus.English[line]), newSide(p.French, partner, corpus.French[line])}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sheet.Flush()
	return tables, sheet.Error()
}

func (j Pairs) check() error {
	if j.Format != "tsv" && j.Format != "jsonl" {
		return fmt.Errorf("--format is %q; pass tsv or jsonl", j.Format)
	}
	if j.EnglishTense != "" {
		if err := checkTense("--src-tense", "en", j.EnglishTense); err != nil {
			return err
		}
	}
	if j.FrenchTense != "" {
		if err := checkTense("--tgt-tense", "fr", j.FrenchTense); err != nil {
			return err
		}
	}
	return j.checkOutput("--output", j.Output, j.Files)
}

func matches(wanted, tense string) bool { return wanted == "" || wanted == tense }

var columns = strings.Fields("line en_words en_lemma en_tense en_voice fr_words fr_lemma fr_tense fr_voice en_sentence fr_sentence")

func (r record) cells() []string {
	cells := []string{strconv.Itoa(r.Line)}
	for _, s := range []side{r.English, r.French} {
		cells = append(cells, asText(strings.Join(s.Words, " ")), asText(s.Lemma), s.Tense, s.Voice)
	}
	return append(cells, asText(r.English.Sentence), asText(r.French.Sentence))
}

// asText keeps a spreadsheet from reading a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
