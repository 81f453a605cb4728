package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/format/table"
	"nmtx/internal/jobfile"
)

// identity describes the job, given the checksum of its input. Saved work is resumed only by a job with the same.
func (r *runner) identity(inputChecksum string) jobfile.Job {
	return jobfile.Job{
		Model:    r.translator.checksum,
		Input:    inputChecksum,
		Settings: r.settings(),
		Names:    r.outputNames(),
		Drafts:   r.drafts(),
		Shards:   r.Shards,
	}
}

// settings returns the flags that can change the output. A flag that is off is left out, so that a new one
// does not change the identity of work that was saved without it.
func (r *runner) settings() map[string]string {
	o := &r.translator.options
	flags := map[string]any{
		"beam":           o.Beam,
		"n-best":         o.NBest,
		"length-penalty": fmt.Sprint(*o.LengthPenalty), // as text, since 0 is not off
		"ban-unk":        o.BanUnknown,
		"replace-unk":    o.ReplaceUnknown,
		"no-split":       o.NoSplit,
		"tense":          tenseSetting(o),
		"provider":       o.Provider,
		"tf32":           o.TF32,
		"encoding":       r.Encoding,
		"input-format":   r.formatSetting(),
		"column":         r.Column,
		"add-column":     r.AddColumn,
		"delimiter":      r.Delimiter,
		"target":         r.Target != "",
		"factor":         strings.Join(slices.Sorted(maps.Keys(r.Factors)), " "),
	}
	if !o.NoProtect {
		flags[protectSetting] = strings.Join(append([]string{"on"}, o.Protect...), " --protect ")
	}
	if o.Glossary != "" {
		flags["glossary"] = "with the checksum " + r.translator.glossaryChecksum
	}
	if o.Margin != 0 {
		flags["beam-margin"] = o.Margin
	}
	if r.Header != nil {
		flags["header"] = fmt.Sprint(*r.Header) // as text, since false is not off
	}
	if r.JSON {
		flags["format"] = table.JSONL
	}
	settings := map[string]string{}
	for flag, value := range flags {
		if value != 0 && value != false && value != "" {
			settings[flag] = fmt.Sprint(value)
		}
	}
	return settings
}

// tenseSetting spells the tense options as the arguments of --tense.
func tenseSetting(o *Options) string {
	arguments := []string{o.Tense}
	for _, verb := range slices.Sorted(maps.Keys(o.VerbTenses)) {
		arguments = append(arguments, verb+"="+o.VerbTenses[verb])
	}
	return strings.TrimSpace(strings.Join(arguments, " "))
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
