// Package jobfile stores what a translation job has done: a locked work folder while it runs, and shard files
// until they are merged.
//
// The work folder of the output NAME is .NAME.nmtx beside it; for an output folder it is .job.nmtx inside that.
// It holds the files "output", with the text of all the outputs so far, one after the other, and "state.json",
// which describes that text. A shard's file is the same two, joined: the State on the first line, and then the text.
// The text of a document is a draft, which package document defines and the job renders at the end.
// It has only the segments that an existing output needs, and is empty if that is up to date.
//
// The State of a job that is not cut describes only the files that the job has begun, so that others may be added,
// changed or removed before it resumes.
//
// A State is one line of JSON. It starts with the fields "format" and "version", and ends in the field "checksum",
// the CRC-32 of all the bytes before that field's comma. Names and the values of settings are percent-encoded,
// so that they may hold any bytes. upgrade says how the earlier versions differ.
package jobfile

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"nmtx/internal/field"
)

const (
	// MaxShards is the most that a job is cut into.
	MaxShards = 100_000
	// MaxFiles is the most inputs of a job, and maxStateBytes has room for their names.
	MaxFiles      = 200_000
	maxStateBytes = 256 << 20
	// maxOutputBytes bounds the size of each output, so that the sum of all fits an int64.
	maxOutputBytes = 1 << 44
)

// Job is a job's identity: all that decides its output.
type Job struct {
	// Model and Input are checksums.
	Model    string   `json:"model"`
	Input    string   `json:"input"`
	Settings Settings `json:"settings"`
	// Names are those of the outputs inside their folder, with slashes. A job with one output file has just "".
	Names []string `json:"names"`
	// Drafts lists, in order, the indices in Names of the outputs that are documents.
	Drafts []int `json:"drafts,omitempty"`
	// Shards is 0 for a job that is not cut.
	Shards int `json:"shards"`

	// Lang is the language of the outputs, for the ledger. Modes holds the permissions of those outputs, by their
	// index in Names, whose sources not everyone may read. Neither is compared when a job resumes.
	Lang  string              `json:"lang,omitempty"`
	Modes map[int]fs.FileMode `json:"modes,omitempty"`
}

// mode returns the permissions of the i-th output, before the umask.
func (j Job) mode(i int) fs.FileMode { return ModeLike(cmp.Or(j.Modes[i], 0o666)) }

// strictestMode returns the permissions of a file that holds text of all the outputs.
func (j Job) strictestMode() fs.FileMode {
	mode := fs.FileMode(0o666)
	for i := range j.Modes {
		mode &= j.mode(i)
	}
	return mode
}

// Settings holds options by the names of their fields. Those that are off are left out, so that adding an option
// to nmtx does not change the identity of saved work.
type Settings map[string]string

// ValueSeparator stands between the values of a setting that is a list.
const ValueSeparator = "\x00"

// With returns a copy of the settings, with those of the fields added that are not at their zero value.
func (s Settings) With(fields map[string]any) Settings {
	all := Settings{}
	maps.Copy(all, s)
	for name, value := range fields {
		if !reflect.ValueOf(value).IsZero() {
			all[name] = fmt.Sprint(value)
		}
	}
	return all
}

// State describes the output so far, which is that of all files one after the other.
type State struct {
	Job
	// Shard is counted from 1.
	Shard int `json:"shard"`
	// Next is the offset at which to go on, in the text to translate with one byte after each line, row or segment.
	Next int64 `json:"next"`
	// Sizes holds the bytes of each of Names, and CRC the CRC-32 of them all.
	Sizes []int64 `json:"sizes"`
	CRC   uint32  `json:"crc32"`
	Counts
	// isOldVersion says that the State was read from version 1 or 2 of the format.
	isOldVersion bool
}

// hasValidOutputs reports whether each output has a possible size, and a name of its own within the output folder.
func (s *State) hasValidOutputs() bool {
	if len(s.Names) == 0 || len(s.Names) > MaxFiles || len(s.Sizes) != len(s.Names) {
		return false
	}
	if slices.Min(s.Sizes) < 0 || slices.Max(s.Sizes) > maxOutputBytes {
		return false
	}
	isOutside := func(place int) bool { return place < 0 || place >= len(s.Names) }
	if !slices.IsSorted(s.Drafts) || slices.ContainsFunc(s.Drafts, isOutside) {
		return false
	}
	oneFile := len(s.Names) == 1 && s.Names[0] == ""
	leavesFolder := func(name string) bool { return !filepath.IsLocal(name) }
	// Version 1 could give one name to files whose names differ only in bytes that are not UTF-8.
	distinct := len(slices.Compact(slices.Sorted(slices.Values(s.Names)))) == len(s.Names)
	return oneFile || distinct && !slices.ContainsFunc(s.Names, leavesFolder)
}

func (s *State) hasValidShard() bool {
	if s.Shards == 0 {
		return s.Shard == 0
	}
	return 1 <= s.Shard && s.Shard <= s.Shards && s.Shards <= MaxShards
}

// matches reports whether r holds just the output that s describes.
func (s *State) matches(r io.Reader) (bool, error) {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, r)
	return n == s.size() && sum.Sum32() == s.CRC, err
}

// size returns the bytes of all outputs together.
func (s *State) size() (total int64) {
	for _, size := range s.Sizes {
		total += size
	}
	return total
}

// differences says how j differs from other, as the end of an error's message. It returns nil if they are equal.
func (j Job) differences(other Job) error {
	var formats []string
	var args []any
	found := func(format string, more ...any) { formats, args = append(formats, format), append(args, more...) }
	if j.Model != other.Model {
		found("another model")
	}
	if j.Input != other.Input || !slices.Equal(j.Names, other.Names) {
		found("another input")
	}
	if j.Shards != other.Shards {
		found("%d shards (not %d)", j.Shards, other.Shards)
	}
	for _, name := range slices.Sorted(maps.Keys(other.Settings)) {
		if _, ok := j.Settings[name]; !ok {
			found("no %s", field.Name(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(j.Settings)) {
		switch value := j.Settings[name]; value {
		case other.Settings[name]:
		case "true":
			found("%s", field.Name(name))
		default:
			for one := range strings.SplitSeq(value, ValueSeparator) {
				found("%s %s", field.Name(name), one)
			}
		}
	}
	if formats == nil && !slices.Equal(j.Drafts, other.Drafts) {
		found("files of other formats")
	}
	if formats == nil {
		return nil
	}
	return field.Errorf(strings.Join(formats, ", "), args...)
}
