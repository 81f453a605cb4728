package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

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
	// origin is that of infer.Translation, for all the lines of plain text together.
	origin string
	// sentences is filled in if the call asks for them, and checks lists the first texts that a person should review.
	sentences []sentence
	checks    []check
	// characters counts the text that was translated, without any markup.
	characters int
}

// These are two of the values of infer.Translation.Origin.
const originModel, originMixed = "model", "mixed"

func (r result) usesMemory() bool { return r.origin != "" && r.origin != originModel }

// check is a text that a person should review. It has the start of the Text, or else its Line.
type check struct {
	Text string `json:"text,omitempty"`
	Line int    `json:"line,omitzero"`
	// Reason names the flags, or says in words what is wrong.
	Reason string `json:"reason"`
	// Skipped says that the text is left untranslated.
	Skipped bool `json:"skipped,omitzero"`
}

const maxChecks = 100

// excerpt returns a copy of the start of a text.
func excerpt(text string) string { return fmt.Sprintf("%.200s", text) }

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
	isHTML := format == "html"
	o := s.readCall(f, !isHTML)
	o.sentences = f.isTrue("sentences")
	if o.sentences && isHTML {
		f.failf("sentences needs the format text")
	}
	if f.err != nil {
		return nil, f.err
	}
	if len(o.tensesAt) > 0 && (isList || isHTML) {
		return nil, errPositions
	}
	prose, translate := func() []string { return texts }, (*call).translatePlain
	if isHTML {
		prose, translate = func() []string { return proseOfHTML(r.Context(), texts...) }, (*call).translateHTML
	}
	if err := s.findRoute(o, prose); err != nil {
		return nil, err
	}
	results, err := s.translateTexts(r.Context(), o, texts, translate)
	if err != nil {
		return nil, err
	}
	return o.reply(results, isList), nil
}

// textTranslator fills in the result of each text, while run does the work of a call.
type textTranslator func(o *call, ctx context.Context, texts []string, results []result) error

// translateTexts runs a call that has its route. Texts that are in the target language come back as they are.
func (s *Server) translateTexts(ctx context.Context, o *call, texts []string, do textTranslator) ([]result, error) {
	results := make([]result, len(texts))
	if o.route == nil {
		for i, text := range texts {
			results[i] = resultOf(text)
		}
		return results, nil
	}
	if err := s.run(o, func() error { return do(o, ctx, texts, results) }); err != nil {
		return nil, err
	}
	s.metrics.countResults(o.route, results...)
	return results, nil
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
	if slices.ContainsFunc(results, result.usesMemory) {
		add("origin", func(r result) any { return cmp.Or(r.origin, originModel) })
	}
	if o.sentences {
		add("sentences", func(r result) any { return append([]sentence{}, r.sentences...) })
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
		if o.sentences {
			linesOfText[i] = o.cutSentences(linesOfText[i])
		}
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
		for i, t := range translated {
			if o.revise != nil {
				t.Text = o.revise(lines[i].Text, t.Text)
			}
			kept := lineResult{versions: versionsOf(t), flags: t.Flags, origin: t.Origin}
			kept.confidence = math.Round(1000*t.Confidence) / 1000
			translations = append(translations, kept)
		}
		lines = lines[n:]
		o.progress(float64(len(translations)) / float64(len(translations)+len(lines)))
	}
	for i, own := range linesOfText {
		results[i] = o.join(own, translations[:len(own)])
		results[i].characters = utf8.RuneCountInString(texts[i])
		translations = translations[len(own):]
	}
	return nil
}

// lineResult is a line's translation without its words, links and ids, which take most of the memory.
type lineResult struct {
	versions   []string // the best first
	flags      []string
	confidence float64
	origin     string
}

// versionsOf returns a translation and its alternatives, without those in which the model has far less confidence.
// They tend to be fluent inventions, and a client sees no confidence or flag of an alternative. So it also leaves out
// those that have another form of address than the chosen one.
func versionsOf(t infer.Translation) []string {
	const leastShare = 0.2
	versions := []string{t.Text}
	for _, other := range t.NBest[min(1, len(t.NBest)):] {
		if other.Confidence >= leastShare*t.NBest[0].Confidence && !slices.Contains(other.Flags, "formality") {
			versions = append(versions, other.Text)
		}
	}
	return versions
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
	for i, t := range translations {
		*r.confidence = min(*r.confidence, t.confidence)
		switch {
		case strings.TrimSpace(lines[i].text) == "":
		case r.origin == "":
			r.origin = t.origin
		case r.origin != t.origin:
			r.origin = originMixed
		}
		if o.sentences {
			r.sentences = append(r.sentences, sentenceOf(lines[i], t))
		}
		if len(t.flags) > 0 && len(r.checks) < maxChecks {
			r.checks = append(r.checks, check{Text: excerpt(lines[i].text), Reason: strings.Join(t.flags, ", ")})
		}
		for _, flag := range t.flags {
			if !slices.Contains(r.flags, flag) {
				r.flags = append(r.flags, flag)
			}
		}
	}
	return r
}
