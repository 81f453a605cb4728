package job

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"nmtx/infer/internal/jobfile"
)

// identity describes the job's first n files, given the pass that has read them all.
// Saved work is resumed only by a job with the same identity.
func (r *runner) identity(n int, read *opener) jobfile.Job {
	identity := jobfile.Job{
		Model:    r.model.Identity,
		Input:    combineHashes(read.hashes[:n+len(r.companions())], r.needsOfFirst(n)...),
		Settings: Settings(r.Job, r.model.Settings),
		Shards:   r.Shards,
		Lang:     r.targetLang(),
		Modes:    map[int]fs.FileMode{},
	}
	formats := map[string]bool{}
	for i, f := range r.files[:n] {
		formats[f.format] = true
		identity.Names = append(identity.Names, f.output)
		if r.writesDocument(f) {
			identity.Drafts = append(identity.Drafts, i)
		}
		if mode, isPrivate := r.privateModes[f.path]; isPrivate {
			identity.Modes[i] = mode
		}
	}
	identity.Settings["InputFormat"] = strings.Join(slices.Sorted(maps.Keys(formats)), " ")
	return identity
}

// needsOfFirst lists what the existing outputs of the first n files need.
func (r *runner) needsOfFirst(n int) (needs []string) {
	for _, f := range r.files[:n] {
		needs = append(needs, r.needs[f.output])
	}
	return needs
}

func (r *runner) targetLang() string { return cmp.Or(r.TargetLang, r.model.TargetLang) }

// findPrivateFiles fills in privateModes.
func (r *runner) findPrivateFiles() {
	r.privateModes = map[string]fs.FileMode{}
	for _, f := range r.files {
		info, err := os.Stat(f.path)
		if err == nil && !readsOnce(f.path) && jobfile.ModeLike(info.Mode()) != 0o666 {
			r.privateModes[f.path] = jobfile.ModeLike(info.Mode())
		}
	}
}

// putFirst moves the files with the given outputs to the front, in that order.
func (r *runner) putFirst(outputs []string) {
	places := map[string]int{} // negative for those files, and so 0 for the others
	for i, name := range outputs {
		places[name] = i - len(outputs)
	}
	slices.SortStableFunc(r.files, func(a, b file) int { return places[a.output] - places[b.output] })
}

// Settings adds the fields of a job that can change its output to the settings of its model.
func Settings(j Job, model jobfile.Settings) jobfile.Settings {
	fields := map[string]any{
		"Encoding":   j.Encoding,
		"Paragraphs": j.Paragraphs,
		"TargetLang": j.TargetLang,
		"Keys":       strings.Join(j.Keys, jobfile.ValueSeparator),
		"LineWidth":  j.LineWidth,
		"Column":     strings.Join(j.columns(), jobfile.ValueSeparator),
		"AddColumn":  strings.Join(j.addedColumns(), jobfile.ValueSeparator),
		"Delimiter":  j.Delimiter,
		"Target":     j.Target != "",
		"Factors":    strings.Join(slices.Sorted(maps.Keys(j.Factors)), " "),
		"JSON":       j.JSON,
	}
	if j.Header != nil {
		fields["Header"] = fmt.Sprint(*j.Header) // as text, since false is not off
	}
	return model.With(fields)
}
