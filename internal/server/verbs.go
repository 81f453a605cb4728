package server

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/infer"
	"nmtx/internal/modelfile"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/models/tense"
)

var errPositions = invalidf("a position in verb_tenses needs q to be one plain text")

// verbFinder finds the verbs whose tense a model can be told.
type verbFinder struct {
	codec  *codec.Codec
	tagger *tense.Model
}

// verb is the main verb of a finite phrase. Start and End count the characters before them in the text.
type verb struct {
	Text  string `json:"text"`
	Lemma string `json:"lemma"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

func newVerbFinder(info *modelfile.Info) (*verbFinder, error) {
	words, err := codec.New(info.Text)
	if err != nil {
		return nil, err
	}
	tagger, err := tense.Load(info.Tense)
	if err != nil {
		return nil, err
	}
	return &verbFinder{codec: words, tagger: tagger}, nil
}

// verbs lists the verbs of a text and the tenses to choose from. A model that takes no tense has neither.
func (s *Server) verbs(r *http.Request, f *fields) (any, error) {
	content := strings.TrimPrefix(f.required("q"), byteOrderMark)
	o := s.newCall(f, f.required("source"), f.required("target"))
	if f.err != nil {
		return nil, f.err
	}
	err := s.findRoute(o, func() []string { return []string{content} })
	reply := map[string]any{"verbs": []verb{}, "tenses": []string{}}
	if err != nil || len(o.route) != 1 {
		return reply, err
	}
	err = s.run(o, func() (err error) {
		if finder := o.route[0].verbs; finder != nil {
			reply["tenses"] = verbs.Tenses("fr")
			reply["verbs"], err = finder.find(r.Context(), o.linesOf(content))
		}
		return err
	})
	return reply, err
}

// wordsOf returns the words of a line, and the characters of the whole text that each covers.
func (v *verbFinder) wordsOf(l line) (codec.Source, []token.Span) {
	source := v.codec.Source(l.text)
	spans := make([]token.Span, len(source.Spans))
	offset, position := 0, l.start
	for i, span := range source.Spans {
		for ; len(l.joins) > 0 && l.joins[0].offset <= span.Start; l.joins = l.joins[1:] {
			position += l.joins[0].shift
		}
		spans[i].Start = position + utf8.RuneCountInString(l.text[offset:span.Start])
		spans[i].End = spans[i].Start + utf8.RuneCountInString(span.In(l.text))
		offset = span.End
		position = spans[i].End
	}
	return source, spans
}

func (v *verbFinder) find(ctx context.Context, text iter.Seq[line]) ([]verb, error) {
	found := []verb{}
	for l := range text {
		source, spans := v.wordsOf(l)
		for _, sentence := range v.codec.Cut(source, true) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			first, end := sentence.WordRange()
			for _, phrase := range v.tagger.Predict(source.Words[first:end]) {
				place := first + phrase.Verb
				written := source.Spans[place].In(l.text)
				span := spans[place]
				found = append(found, verb{Text: written, Lemma: phrase.Lemma, Start: span.Start, End: span.End})
			}
		}
	}
	slices.SortFunc(found, func(a, b verb) int { return a.Start - b.Start })
	return found, nil
}

// label gives the lines of a text their tense factor, from tenses by the position at which a word starts.
func (v *verbFinder) label(lines []infer.Line, text []line, tensesAt map[int]string) error {
	unmet := maps.Clone(tensesAt)
	for i, l := range text {
		_, spans := v.wordsOf(l)
		labels := slices.Repeat([]string{factor.None}, len(spans))
		for place, span := range spans {
			if name, isForced := unmet[span.Start]; isForced {
				labels[place] = name
				delete(unmet, span.Start)
			}
		}
		lines[i].Factors = map[string]string{models.TenseFactor: strings.Join(labels, " ")}
	}
	if len(unmet) > 0 {
		return invalidf("verb_tenses: no word starts at %d; /verbs gives the positions",
			slices.Min(slices.Collect(maps.Keys(unmet))))
	}
	return nil
}
