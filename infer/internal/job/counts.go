package job

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"nmtx/infer/internal/pipeline"
	"nmtx/internal/field"
)

// count adds a record to the summary, unless it has nothing to translate.
func (r *runner) count(rec record, results []pipeline.Result) {
	if len(results) == 0 {
		return
	}
	counts := &r.summary.Counts
	counts.Lines++
	lacksColumn := rec.row != nil && rec.row.Missing
	if lacksColumn || math.IsInf(results[0].Score, -1) {
		counts.Skipped++
	}
	var flags []string
	for _, t := range results {
		counts.Tokens += int64(len(t.IDs))
		counts.UnknownSource += int64(t.UnknownSource)
		counts.UnknownTarget += int64(pipeline.CountUnknown(t.IDs))
		r.spacing.Add(t.Source)
		flags = append(flags, t.Flags...)
		for _, verb := range t.Verbs {
			r.metVerbs[verb] = true
		}
	}
	if counts.Flags["tense"] == 0 && slices.Contains(flags, "tense") {
		r.warnf("%s: the translation lacks a tense that was forced; the summary counts such lines", r.placeOf(rec))
	}
	counts.Flag(flags)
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
