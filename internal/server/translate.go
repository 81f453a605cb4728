package server

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strings"

	"nmtx/infer"
)

// result is what one text is translated to. Its lists are not nil, so that JSON has [] for an empty one.
type result struct {
	text         string
	alternatives []string
	// flags are the names of infer.Translation.Flags, and warnings say what of a document stays untranslated.
	flags, warnings []string
	// confidence is that of the least sure line, from 0 to 1. It is nil unless plain text was translated.
	confidence *float64
}

func resultOf(text string) result {
	return result{text: text, alternatives: []string{}, flags: []string{}, warnings: []string{}}
}

func (s *Server) translate(r *http.Request, f *fields) (any, error) {
	texts, isList := f.texts("q")
	format := f.text("format")
	if !slices.Contains([]string{"", "text", "html"}, format) {
		f.failf("the format %.40q is not supported; it must be text or html", format)
	}
	if err := checkLines(texts); err != nil {
		return nil, err
	}
	prose := func() []string { return texts }
	if format == "html" {
		prose = func() []string {
			return proseOf(r.Context(), upload{content: []byte(strings.Join(texts, "\n"))}, "html", "utf-8")
		}
	}
	o, err := s.parseCall(f, prose, format != "html")
	if err != nil {
		return nil, err
	}
	if len(o.tensesAt) > 0 && (isList || format == "html") {
		return nil, errPositions
	}
	results := make([]result, len(texts))
	if o.route == nil {
		for i, text := range texts {
			results[i] = resultOf(text)
		}
		return o.reply(results, isList), nil
	}
	translate := o.translatePlain
	if format == "html" {
		translate = o.translateHTML
	}
	if err := s.run(o, func() error { return translate(r.Context(), texts, results) }); err != nil {
		return nil, err
	}
	s.metrics.countTexts(o.route, texts...)
	return o.reply(results, isList), nil
}

// reply has a field only if it was asked for or has something to say. For a list of texts, each field is a list.
func (o *call) reply(results []result, isList bool) map[string]any {
	reply := map[string]any{}
	add := func(name string, of func(result) any) {
		values := make([]any, len(results))
		for i, r := range results {
			values[i] = of(r)
		}
		reply[name] = values
		if !isList {
			reply[name] = values[0]
		}
	}
	add("translatedText", func(r result) any { return r.text })
	if results[0].confidence != nil {
		add("confidence", func(r result) any { return r.confidence })
	}
	if o.detected != nil {
		add("detectedLanguage", func(result) any { return o.detected })
	}
	if o.alternatives > 0 {
		add("alternatives", func(r result) any { return r.alternatives })
	}
	if slices.ContainsFunc(results, func(r result) bool { return len(r.flags) > 0 }) {
		add("flags", func(r result) any { return r.flags })
	}
	if slices.ContainsFunc(results, func(r result) bool { return len(r.warnings) > 0 }) {
		add("warnings", func(r result) any { return r.warnings })
	}
	return reply
}

// translatePlain fills in the result of each text. It is translated line by line, and keeps its line ends.
func (o *call) translatePlain(ctx context.Context, texts []string, results []result) error {
	linesOfText := make([][]line, len(texts))
	var lines []infer.Line
	for i, text := range texts {
		linesOfText[i] = slices.Collect(o.linesOf(text))
		for _, l := range linesOfText[i] {
			lines = append(lines, infer.Line{Text: l.text})
		}
	}
	if len(o.tensesAt) > 0 {
		if err := o.route[0].verbs.label(lines, linesOfText[0], o.tensesAt); err != nil {
			return err
		}
	}
	var translations []lineResult
	for len(lines) > 0 {
		const bytesPerLine = 16 // even an empty line takes memory
		n, size := 0, 0
		for ; n < len(lines) && size < maxPartBytes; n++ {
			size += len(lines[n].Text) + bytesPerLine
		}
		var translated []infer.Translation
		err := o.limits.translating(ctx, size, func() (err error) {
			translated, err = o.translator.TranslateLines(ctx, lines[:n])
			return err
		})
		if err != nil {
			return err
		}
		for _, t := range translated {
			kept := lineResult{versions: []string{t.Text}, flags: t.Flags, confidence: t.Confidence}
			for _, other := range t.NBest[min(1, len(t.NBest)):] {
				kept.versions = append(kept.versions, other.Text)
			}
			translations = append(translations, kept)
		}
		lines = lines[n:]
	}
	for i, own := range linesOfText {
		results[i] = o.join(own, translations[:len(own)])
		translations = translations[len(own):]
	}
	return nil
}

// lineResult is a line's translation without its words, links and ids, which take most of the memory.
type lineResult struct {
	versions   []string // the best first
	flags      []string
	confidence float64
}

// join puts the translations of a text's lines together. The n-th alternative has each line's n-th, or its last.
func (o *call) join(lines []line, translations []lineResult) result {
	version := func(n int) string {
		var whole strings.Builder
		for i, t := range translations {
			whole.WriteString(t.versions[min(n, len(t.versions)-1)])
			whole.WriteString(lines[i].end)
		}
		return whole.String()
	}
	r := resultOf(version(0))
	for n := 1; n <= o.alternatives; n++ {
		if other := version(n); other != r.text && !slices.Contains(r.alternatives, other) {
			r.alternatives = append(r.alternatives, other)
		}
	}
	r.confidence = new(1.0)
	for _, t := range translations {
		*r.confidence = min(*r.confidence, math.Round(1000*t.confidence)/1000)
		for _, flag := range t.flags {
			if !slices.Contains(r.flags, flag) {
				r.flags = append(r.flags, flag)
			}
		}
	}
	return r
}
