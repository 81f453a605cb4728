package tensecmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/tense/conllu"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/text"
)

// Tagging writes a line of JSON for each line of text, or each sentence of CoNLL-U.
type Tagging struct {
	Tagger
	Input    string // "" for the reader that Run is given
	Encoding string
	Format   string // "text" or "conllu"; "" for CoNLL-U if the input's name says so
	Analysis bool   // write every word's analysis too
}

type line struct {
	Phrases  []taggedPhrase `json:"phrases"`
	Analysis []word         `json:"analysis,omitzero"`
}

type taggedPhrase struct {
	Words     []string `json:"words"`
	Tense     string   `json:"tense"`
	Voice     string   `json:"voice"`
	Lemma     string   `json:"lemma"`
	Positions []int    `json:"positions"`
}

type word struct {
	Form     string `json:"form"`
	Lemma    string `json:"lemma"`
	POS      string `json:"pos"`
	Tag      string `json:"tag"`
	Head     int    `json:"head"`
	Relation string `json:"relation"`
}

// Run answers each line as soon as it has read it.
func (j Tagging) Run(ctx context.Context, stdin io.Reader, out io.Writer) error {
	var lines *text.Reader
	var err error
	name := j.Input
	if name == "" || name == "-" {
		name = "standard input"
		lines, err = text.NewReader(stdin, name, j.Encoding)
	} else {
		lines, err = text.Open(name, j.Encoding)
	}
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }() // it is only read
	next, err := j.source(lines, name)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for ctx.Err() == nil {
		s, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = encoder.Encode(j.describe(s))
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// source returns a function that reads and analyses one sentence.
func (j Tagging) source(lines *text.Reader, name string) (func() (verbs.Sentence, error), error) {
	tagger, err := j.open()
	if err != nil {
		return nil, err
	}
	if j.Format == "conllu" || j.Format == "" && strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".conllu") {
		r := conllu.NewReader(lines, name)
		return func() (verbs.Sentence, error) {
			s, err := r.Read()
			return tagger.Read(s), err
		}, nil
	}
	if j.Format != "" && j.Format != "text" {
		return nil, fmt.Errorf("unknown format %q; use text or conllu", j.Format)
	}
	tokenizer, err := text.NewTokenizer("moses", j.Lang)
	return func() (verbs.Sentence, error) {
		l, err := lines.Read()
		if j.Format == "" && strings.HasPrefix(l, "1\t") && strings.Count(l, "\t") == 9 {
			err = fmt.Errorf("%s:%d: this looks like CoNLL-U; pass --format conllu, or --format text if it is not", name, lines.Line())
		}
		return tagger.Tag(tokenizer.Tokenize(l)), err
	}, err
}

func (j Tagging) describe(s verbs.Sentence) line {
	l := line{Phrases: make([]taggedPhrase, len(s.Phrases))}
	for i, p := range s.Phrases {
		l.Phrases[i] = taggedPhrase{Tense: p.Tense, Voice: p.Voice, Lemma: s.Words[p.Main].Lemma, Positions: p.Words}
		for _, at := range p.Words {
			l.Phrases[i].Words = append(l.Phrases[i].Words, s.Words[at].Form)
		}
	}
	if j.Analysis {
		l.Analysis = make([]word, len(s.Words))
		for i, w := range s.Words {
			l.Analysis[i] = word{w.Form, w.Lemma, w.POS, w.Tag, w.Head, w.Relation}
		}
	}
	return l
}
