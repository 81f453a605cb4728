package job

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/guard/review"
)

// count adds a record to the summary, unless it has nothing to translate.
func (r *runner) count(rec record, results []pipeline.Result) {
	if len(results) == 0 {
		return
	}
	counts := &r.summary.Counts
	counts.Lines++
	if r.withholds(rec, results[0]) {
		return // it is counted as skipped when its document is rendered
	}
	var flags []string
	for _, t := range results {
		counts.Tokens += int64(len(t.IDs))
		counts.UnknownSource += int64(t.UnknownSource)
		counts.UnknownTarget += int64(pipeline.CountUnknown(t.IDs))
		if t.Origin != pipeline.FromModel && t.Origin != "" {
			origin := strings.TrimSpace(t.Origin + " " + t.Place)
			place := jobfile.Place{File: r.fileOf(rec), Line: rec.number, Reason: origin}
			counts.Add(jobfile.Counts{Origins: jobfile.FlagCounts{t.Origin: 1}, Recalled: []jobfile.Place{place}})
		}
		r.spacing.Add(t.Source)
		flags = append(flags, t.Flags...)
		for _, verb := range t.Verbs {
			r.metVerbs[verb] = true
		}
	}
	if rec.row == nil && rec.segment == nil {
		r.wrapping.Add(rec.inputs[0].Text)
	}
	for _, demand := range (review.Tense | review.Formality).Names() {
		if counts.Flags[demand] == 0 && slices.Contains(flags, demand) {
			r.warnf("%s: %s; the summary counts such lines", r.placeOf(rec), review.Reason(demand))
		}
	}
	toReview := func(reason string, skipped bool) {
		if document.IsBinary(r.files[rec.file].format) { // no program shows the number of a paragraph
			reason += fmt.Sprintf(" in %.40q", rec.segment.Text.Plain())
		}
		counts.Review(jobfile.Place{File: r.fileOf(rec), Line: rec.number, Reason: reason, Skipped: skipped}, flags...)
	}
	if rec.row != nil && rec.row.Missing {
		toReview("the row lacks the column", true)
	} else if math.IsInf(results[0].Score, -1) {
		toReview("a side of the pair is blank or too long", true)
	}
	if len(flags) > 0 {
		slices.Sort(flags)
		toReview(strings.Join(slices.Compact(flags), ", "), false)
	}
}

func (r *runner) sortedSummary() Summary {
	s := r.summary
	s.Places = slices.SortedStableFunc(slices.Values(s.Places), func(a, b jobfile.Place) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return s
}

// conclude returns the summary of a job that has run to its end, and an error if it skipped all its text.
func (r *runner) conclude() (Summary, error) {
	s := r.sortedSummary()
	if s.Tokens > 0 || len(s.Origins) > 0 || s.Skipped == 0 || r.Shards > 0 || r.hasUpdated {
		return s, nil
	}
	message := fmt.Sprintf("nothing was translated: all %d texts were skipped", s.Skipped)
	if len(s.Places) > 0 { // saved work of earlier versions has none
		message += fmt.Sprintf("; %s:%d: %s", s.Places[0].File, s.Places[0].Line, s.Places[0].Reason)
	}
	return s, errors.New(message)
}

// warnOfWrapping tells the user of Paragraphs if the text seems to need it.
func (r *runner) warnOfWrapping() {
	if r.wrapping.LooksWrapped() && !r.Paragraphs && !r.hasCompanions() {
		r.warnf("the input looks wrapped, and each line was translated by itself; %s joins the lines of a paragraph",
			field.Name("Paragraphs"))
	}
}

// warnOfUnmetVerbs names the verbs with a forced tense that no line had, since they may be misspelled.
func (r *runner) warnOfUnmetVerbs() {
	lines := r.summary.Lines - r.summary.Resumed
	if lines == 0 {
		return
	}
	where := "the input"
	if r.summary.Resumed > 0 || r.Shards > 0 {
		where = fmt.Sprintf("the %d lines translated now", lines)
	}
	tenses := r.model.Options.VerbTenses
	for _, verb := range slices.Sorted(maps.Keys(tenses)) {
		if !r.metVerbs[strings.ToLower(verb)] {
			r.summary.UnmetVerbs++
			r.warnf("%s %s=%s changed nothing: there is no verb %q in %s",
				field.Name("VerbTenses"), verb, tenses[verb], verb, where)
		}
	}
}
