package server

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
		results[i], err = o.translateDocument(ctx, textAs("html", name, texts[i]))
		return err
	})
}

// translateDocument translates a file of one of document.Formats, as nmtx infer does.
func (o *call) translateDocument(ctx context.Context, file upload) (result, error) {
	// A job does not tell a faulty input from a fault of its own, so the input is checked first.
	languages := document.Options{SourceLang: o.route[0].Source, TargetLang: o.target, Encoding: file.encoding}
	parsed, err := document.ParseContext(ctx, file.name, file.format, file.content, languages)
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
	outline := outlineOf(parsed.Segments)
	r.characters = outline.charactersBefore(len(outline))
	var translated strings.Builder
	job := infer.Job{
		Stdin:       bytes.NewReader(file.content),
		Stdout:      &translated,
		InputFormat: file.format,
		Encoding:    file.encoding,
		TargetLang:  o.target,
		Spell:       spellField,
		Progress: func(p infer.Progress) {
			o.progress(float64(outline.charactersBefore(int(p.Lines))) / float64(max(r.characters, 1)))
		},
		Note: func(message string) {
			message = strings.TrimPrefix(message, "warning: ")
			r.warnings = append(r.warnings, strings.Replace(message, "standard input", file.name, 1))
		},
	}
	// A job translates a large document a window at a time, and only a few large requests are worked on at once.
	size := file.size
	if size > largeBody {
		size = 0
	}
	err = o.limits.translating(ctx, size, func() error {
		summary, err := o.translator.Run(ctx, job)
		if err != nil && summary.Tokens == 0 && summary.Skipped > 0 { // all of the document's text is skipped
			return invalidf("%s", strings.ReplaceAll(withFieldNames(err), "standard input", file.name))
		}
		r.flags = append(r.flags, slices.Sorted(maps.Keys(summary.Flags))...)
		r.checks = outline.checks(summary.Places)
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
func proseOf(ctx context.Context, file upload) (texts []string) {
	const mostSegments = 500
	options := document.Options{Encoding: file.encoding}
	parsed, err := document.ParseContext(ctx, file.name, file.format, file.content, options)
	if err != nil {
		return nil
	}
	for _, segment := range parsed.Segments[:min(len(parsed.Segments), mostSegments)] {
		texts = append(texts, segment.Text.Plain())
	}
	return texts
}

func proseOfHTML(ctx context.Context, texts ...string) []string {
	return proseOf(ctx, textAs("html", "", strings.Join(texts, "\n")))
}

// outline is what is kept of a document's segments while a job, which parses it again, translates it.
type outline []outlineEntry

type outlineEntry struct {
	line    int
	excerpt string
	// characters counts the text of this segment and of all before it.
	characters int
}

func outlineOf(segments []document.Segment) outline {
	entries, characters := make(outline, len(segments)), 0
	for i, s := range segments {
		text := s.Text.Plain()
		characters += utf8.RuneCountInString(text)
		entries[i] = outlineEntry{line: s.Line, excerpt: excerpt(text), characters: characters}
	}
	return entries
}

// charactersBefore counts the text of the first n segments.
func (o outline) charactersBefore(n int) int {
	if n = min(n, len(o)); n == 0 {
		return 0
	}
	return o[n-1].characters
}

// quotedText matches the text that a reason quotes, at its start or its end, since an office file has no lines to name.
var quotedText = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"): | in ("(?:[^"\\]|\\.)*")$`)

// checks describes the first places of a job. A place gets the text of its line's only segment, or else the text that
// its reason quotes.
func (o outline) checks(places []infer.Place) (checks []check) {
	for _, place := range places[:min(len(places), maxChecks)] {
		c := check{Line: place.Line, Reason: place.Reason, Skipped: place.Skipped}
		if match := quotedText.FindStringSubmatch(c.Reason); match != nil {
			c.Text, _ = strconv.Unquote(match[1] + match[2])
			c.Reason = strings.Replace(c.Reason, match[0], "", 1)
		}
		onLine := func(e outlineEntry) bool { return e.line == place.Line }
		if i := slices.IndexFunc(o, onLine); i >= 0 && strings.HasPrefix(o[i].excerpt, c.Text) &&
			!slices.ContainsFunc(o[i+1:], onLine) {
			c.Text = o[i].excerpt
		}
		checks = append(checks, c)
	}
	return checks
}
