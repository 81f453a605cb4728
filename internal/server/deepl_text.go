package server

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/language"
	"nmtx/internal/server/xmltext"
)

// deeplText holds the fields of /v2/translate that say how its texts are read.
type deeplText struct {
	// tags is "", "xml" or "html".
	tags string
	xml  xmltext.Options
	// joinsLines says that a line end does not end a sentence.
	joinsLines bool
	// keepsForm says that a translation starts and ends as its source does.
	keepsForm bool
}

type deeplTranslation struct {
	Source     string `json:"detected_source_language"`
	Text       string `json:"text"`
	Characters *int   `json:"billed_characters,omitempty"`
	ModelType  string `json:"model_type_used,omitempty"`
	// These are nmtx's additions.
	Confidence *float64 `json:"confidence,omitempty"`
	Origin     string   `json:"origin,omitempty"`
	Flags      []string `json:"flags,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// xmlFields apply only to tag_handling=xml.
var xmlFields = []string{"ignore_tags", "splitting_tags", "non_splitting_tags"}

func (s *Server) deeplTranslate(r *http.Request, f *fields) (any, error) {
	texts, _ := f.texts("text")
	o := s.readDeepLCall(f, append([]string{
		"text", "split_sentences", "preserve_formatting", "tag_handling", "tag_handling_version", "outline_detection",
		"model_type", "show_billed_characters",
	}, xmlFields...)...)
	how := readDeepLText(f, o, texts)
	showsCharacters := f.isTrue("show_billed_characters")
	modelType := f.choice("model_type", "latency_optimized", "prefer_quality_optimized", "quality_optimized")
	if modelType == "quality_optimized" {
		f.failf("a language pair has one model here, so model_type cannot be %s; give prefer_%[1]s", modelType)
	} else if modelType != "" {
		modelType = "latency_optimized"
	}
	if f.err != nil {
		return nil, f.err
	}
	if err := checkLines(texts); err != nil {
		return nil, err
	}
	bySource, err := s.groupBySource(r.Context(), o, texts, how.tags != "")
	if err != nil {
		return nil, err
	}
	translations := make([]deeplTranslation, len(texts))
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		own, group := *o, []string(nil)
		own.source = source
		for _, i := range bySource[source] {
			group = append(group, texts[i])
		}
		if err := s.findRoute(&own, nil); err != nil {
			return nil, err
		}
		results, err := s.translateTexts(r.Context(), &own, group, how.translate)
		if err != nil {
			return nil, err
		}
		for n, result := range results {
			t := &translations[bySource[source][n]]
			*t = deeplTranslation{
				Source: strings.ToUpper(language.Primary(source)), Text: result.text, ModelType: modelType,
				Confidence: result.confidence, Origin: result.origin, Flags: result.flags, Warnings: result.warnings,
			}
			if showsCharacters {
				t.Characters = &result.characters
			}
		}
	}
	return map[string]any{"translations": translations}, nil
}

func readDeepLText(f *fields, o *call, texts []string) deeplText {
	split := f.choice("split_sentences", "0", "1", "nonewlines")
	f.choice("tag_handling_version", "v1", "v2") // they differ in DeepL's algorithm, and not in what they ask for
	o.options.NoSplit = split == "0"
	how := deeplText{
		tags:       f.choice("tag_handling", "xml", "html"),
		joinsLines: split == "0" || split == "nonewlines",
		keepsForm:  f.isTrue("preserve_formatting"),
	}
	how.xml = xmltext.Options{
		Ignored: f.names("ignore_tags"), Splitting: f.names("splitting_tags"), Inline: f.names("non_splitting_tags"),
		NoOutline:  f.values["outline_detection"] != nil && !f.isTrue("outline_detection"),
		JoinsLines: how.joinsLines,
	}
	for _, name := range xmlFields {
		if f.has(name) && how.tags != "xml" {
			f.failf("%s needs tag_handling=xml", name)
		}
	}
	hasLines := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\n") })
	switch {
	case how.tags != "html":
	case split == "1" && hasLines:
		f.failf("a line end in HTML does not end a sentence, so split_sentences cannot be 1; give nonewlines")
	case how.keepsForm || how.xml.NoOutline:
		f.failf("with tag_handling=html, nmtx cannot honour preserve_formatting or outline_detection; leave them out")
	}
	return how
}

// groupBySource returns the indexes of the texts by their language. Each text may have its own, but one that is too
// short to tell takes that of all the texts together.
func (s *Server) groupBySource(ctx context.Context, o *call, texts []string, hasTags bool) (map[string][]int, error) {
	const sureEnough = 25
	prose := func(texts ...string) []string {
		if hasTags {
			return proseOfHTML(ctx, texts...)
		}
		return texts
	}
	groups := map[string][]int{}
	var usual *detection
	for i, text := range texts {
		source := o.source
		if source == autoLanguage {
			found, err := s.detectSource(prose(text), o.target)
			if err == nil && found.Confidence < sureEnough && len(texts) > 1 {
				if usual == nil {
					usual, err = s.detectSource(prose(texts...), o.target)
				}
				found = usual
			}
			if err != nil {
				return nil, err
			}
			source = found.Language
		}
		groups[source] = append(groups[source], i)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return groups, nil
}

// translate is a textTranslator.
func (how deeplText) translate(o *call, ctx context.Context, texts []string, results []result) error {
	switch how.tags {
	case "html":
		return o.translateHTML(ctx, texts, results)
	case "xml":
		return how.translateXML(o, ctx, texts, results)
	}
	if how.joinsLines {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = joinLines(text)
		}
	}
	if how.keepsForm {
		o.revise = o.keepForm
	}
	return o.translatePlain(ctx, texts, results)
}

// joinLines puts a space in place of each line end between two lines with text. Blank lines stay.
func joinLines(text string) string {
	var joined strings.Builder
	var previous line
	for l := range linesOf(text) {
		if strings.TrimSpace(previous.text) != "" && strings.TrimSpace(l.text) != "" {
			previous.text, previous.end = strings.TrimRight(previous.text, " \t"), " "
			l.text = strings.TrimLeft(l.text, " \t")
		}
		joined.WriteString(previous.text + previous.end)
		previous = l
	}
	return joined.String() + previous.text
}

// translateXML translates all the texts as one XLIFF document, and so in shared batches. Its flags are not reported,
// since they would not tell the texts apart.
func (how deeplText) translateXML(o *call, ctx context.Context, texts []string, results []result) error {
	if how.keepsForm {
		how.xml.Revise = o.keepForm
	}
	fragments := xmltext.New(how.xml)
	for i, text := range texts {
		if err := fragments.Add(ctx, fmt.Sprintf("text[%d]", i), text); err != nil {
			return invalidf("%v", err)
		}
	}
	units, err := o.translateDocument(ctx, textAs("xliff", "text", fragments.XLIFF(o.route[0].Source, o.target)))
	if err != nil {
		return err
	}
	translated, err := fragments.Merge(ctx, units.text)
	for i, text := range translated {
		results[i] = resultOf(text)
		results[i].characters = utf8.RuneCountInString(texts[i])
	}
	return err
}

// keepForm takes from a translation the capital at its start and the period at its end, if its source has neither.
// In German the capital may be that of a noun, and stays.
func (o *call) keepForm(source, translation string) string {
	sourceEnd, _ := utf8.DecodeLastRuneInString(source)
	if unicode.In(sourceEnd, unicode.Letter, unicode.Digit) && !strings.HasSuffix(translation, "..") {
		translation = strings.TrimSuffix(strings.TrimSuffix(translation, "."), "。")
	}
	sourceStart, _ := utf8.DecodeRuneInString(source)
	first, size := utf8.DecodeRuneInString(translation)
	second, _ := utf8.DecodeRuneInString(translation[size:])
	isAddedCapital := unicode.IsLower(sourceStart) && unicode.IsUpper(first) && !unicode.IsUpper(second)
	if isAddedCapital && language.Primary(o.target) != "de" && !strings.HasPrefix(translation, "I ") {
		return string(unicode.ToLower(first)) + translation[size:]
	}
	return translation
}
