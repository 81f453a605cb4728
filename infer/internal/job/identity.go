package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/infer/internal/jobfile"
)

// identity describes the job, given the checksum of its input. Saved work is resumed only by a job with the same.
func (r *runner) identity(inputChecksum string) jobfile.Job {
	identity := jobfile.Job{Model: r.model.Identity, Input: inputChecksum, Shards: r.Shards}
	identity.Settings = Settings(r.Job, r.model.Settings)
	identity.Settings["InputFormat"] = r.formatSetting()
	for i, f := range r.files {
		identity.Names = append(identity.Names, f.output)
		if r.writesDocument(f) {
			identity.Drafts = append(identity.Drafts, i)
		}
	}
	return identity
}

// Settings adds the fields of a job that can change its output to the settings of its model.
func Settings(j Job, model jobfile.Settings) jobfile.Settings {
	fields := map[string]any{
		"Encoding":  j.Encoding,
		"Column":    j.Column,
		"AddColumn": j.AddColumn,
		"Delimiter": j.Delimiter,
		"Target":    j.Target != "",
		"Factors":   strings.Join(slices.Sorted(maps.Keys(j.Factors)), " "),
		"JSON":      j.JSON,
	}
	if j.Header != nil {
		fields["Header"] = fmt.Sprint(*j.Header) // as text, since false is not off
	}
	return model.With(fields)
}

// formatSetting lists the formats that the files are read in.
func (r *runner) formatSetting() string {
	var formats []string
	for _, f := range r.files {
		formats = append(formats, f.format)
	}
	slices.Sort(formats)
	return strings.Join(slices.Compact(formats), " ")
}
