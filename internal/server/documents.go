package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"nmtx/infer"
	"nmtx/internal/format/document"
	"nmtx/internal/parallel"
)

// pagesAtOnce is how many texts of a list of HTML are under way together.
const pagesAtOnce = 16

// maxSegment is the most bytes in one paragraph of a document, which is translated as a whole.
const maxSegment = 64 << 10

// translateHTML fills in the result of each page or fragment. They get no alternatives.
func (o *call) translateHTML(ctx context.Context, texts []string, results []result) error {
	atOnce := pagesAtOnce
	if slices.ContainsFunc(texts, func(text string) bool { return len(text) > largeBody }) {
		atOnce = 1 // a large page does not count against the limit on parts
	}
	return parallel.For(ctx, atOnce, len(texts), func(i int) (err error) {
		name := "q"
		if len(texts) > 1 {
			name = fmt.Sprintf("q[%d]", i)
		}
		// The text has been decoded, whatever charset it declares.
		file := upload{name: name, content: []byte(texts[i])}
		results[i], err = o.translateDocument(ctx, file, "html", "utf-8")
		return err
	})
}

// translateDocument translates a file of one of document.Formats, as nmtx infer does.
func (o *call) translateDocument(ctx context.Context, file upload, format, encoding string) (result, error) {
	// A job does not tell a faulty input from a fault of its own, so the input is checked first.
	languages := document.Options{SourceLang: o.route[0].Source, TargetLang: o.target, Encoding: encoding}
	parsed, err := document.ParseContext(ctx, file.name, format, file.content, languages)
	if err != nil {
		return result{}, invalidf("%v", withFieldNames(err))
	}
	if len(parsed.Segments) > maxLines {
		return result{}, refusef(http.StatusRequestEntityTooLarge,
			"%s has over %d segments; send it in parts", file.name, maxLines)
	}
	if slices.ContainsFunc(parsed.Segments, func(s document.Segment) bool { return len(s.Text.Plain()) > maxSegment }) {
		return result{}, refusef(http.StatusRequestEntityTooLarge,
			"%s has a paragraph of over %d bytes; divide it, or send it as plain text", file.name, maxSegment)
	}
	r := resultOf("")
	var translated strings.Builder
	job := infer.Job{
		Stdin:       bytes.NewReader(file.content),
		Stdout:      &translated,
		InputFormat: format,
		Encoding:    encoding,
		TargetLang:  o.target,
		Spell:       spellField,
		Note: func(message string) {
			message = strings.TrimPrefix(message, "warning: ")
			r.warnings = append(r.warnings, strings.Replace(message, "standard input", file.name, 1))
		},
	}
	// A job translates a large document a window at a time, and only a few large requests are worked on at once.
	size := len(file.content)
	if size > largeBody {
		size = 0
	}
	err = o.limits.translating(ctx, size, func() error {
		summary, err := o.translator.Run(ctx, job)
		if err != nil && summary.Tokens == 0 && summary.Skipped > 0 { // all of the document's text is skipped
			return invalidf("%s", strings.ReplaceAll(withFieldNames(err), "standard input", file.name))
		}
		r.flags = flagNames(summary.Counts)
		return err
	})
	if err != nil {
		return result{}, err
	}
	r.text = translated.String()
	return r, nil
}

// proseOf returns the first segments of a document, without its markup, to detect their language from.
// It returns none for a faulty document, which its translation then refuses.
func proseOf(ctx context.Context, file upload, format, encoding string) (texts []string) {
	const mostSegments = 500
	parsed, err := document.ParseContext(ctx, file.name, format, file.content, document.Options{Encoding: encoding})
	if err != nil {
		return nil
	}
	for _, segment := range parsed.Segments[:min(len(parsed.Segments), mostSegments)] {
		texts = append(texts, segment.Text.Plain())
	}
	return texts
}

// flagNames lists the flags that a job has counted.
func flagNames(counts infer.Counts) []string {
	encoded, _ := json.Marshal(counts.Flags) // it has a field for each flag whose count is not 0
	var byName map[string]int64
	_ = json.Unmarshal(encoded, &byName)
	return append([]string{}, slices.Sorted(maps.Keys(byName))...)
}
