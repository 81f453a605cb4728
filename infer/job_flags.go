package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/jobfile"
)

// protectSetting is the setting by which a job's identity says that it protects its text. The first release
// protected nothing, so its jobs have the identity of those with Options.NoProtect.
const protectSetting = "protect"

// identityToResume returns the job's identity, or that without protection if the job was begun so.
// It then goes on so, which keeps its output of one kind.
func (r *runner) identityToResume(work *jobfile.Work, inputChecksum string) jobfile.Job {
	identity := r.identity(inputChecksum)
	o := &r.translator.options
	if r.Restart || o.NoProtect || len(o.Protect) > 0 || o.Glossary != "" || len(r.drafts()) > 0 {
		return identity
	}
	unprotected := r.identity(inputChecksum)
	delete(unprotected.Settings, protectSetting)
	if !work.Continues(unprotected) {
		return identity
	}
	r.unprotected = true
	r.note(fmt.Sprintf("%s was begun as with --no-protect, and goes on so; --restart begins again with protection",
		r.Output))
	return unprotected
}

// countFlags adds what a person should review in a record to the summary.
func (r *runner) countFlags(rec record, translations []Translation) {
	var flags []string
	for _, t := range translations {
		flags = append(flags, t.Flags...)
		for _, verb := range t.verbs {
			r.metVerbs[verb] = true
		}
	}
	if len(flags) == 0 {
		return
	}
	if r.summary.Flags.Tense == 0 && slices.Contains(flags, "tense") {
		r.warn(fmt.Sprintf("%s:%d: the translation lacks a tense that was forced; the summary counts such lines",
			nameOf(r.files[rec.file].path), rec.number))
	}
	r.summary.Flagged++
	r.summary.Flags.Count(flags)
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
	tenses := r.translator.options.VerbTenses
	for _, verb := range slices.Sorted(maps.Keys(tenses)) {
		if !r.metVerbs[strings.ToLower(verb)] {
			r.summary.UnmetVerbs++
			r.warn(fmt.Sprintf("--tense %s=%s changed nothing: there is no verb %[1]q in %[3]s",
				verb, tenses[verb], where))
		}
	}
}
