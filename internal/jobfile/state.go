// Package jobfile keeps what a translation job has done: a locked work folder while it runs, and shard
// files until they are merged. docs/formats.md describes both.
package jobfile

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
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

// Job is all that decides the output.
type Job struct {
	// Model and Input are checksums.
	Model string `json:"model"`
	Input string `json:"input"`
	// Settings holds the flags that are not at their zero value, so that a release can add flags.
	Settings map[string]string `json:"settings"`
	// Names are those of the outputs inside their folder, with slashes. A job with one output file has just "".
	Names []string `json:"names"`
	// Drafts lists, in order, the places in Names of the outputs that are documents. Until such an output is
	// written, it is kept as a draft, which package document defines.
	Drafts []int `json:"drafts,omitempty"`
	// Shards is 0 for a job that is not cut.
	Shards int `json:"shards"`
}

// Counts sums up the lines that are done.
type Counts struct {
	// Lines counts the lines, the rows of data and the segments of documents. Skipped counts the rows that lack
	// the column, the lines that could not be scored, and the texts of documents that stay untranslated.
	Lines   int64 `json:"lines"`
	Skipped int64 `json:"skipped"`
	// Tokens counts the target tokens, with </s>.
	Tokens int64 `json:"tokens"`
	// UnknownSource and UnknownTarget count the tokens outside the vocabularies.
	UnknownSource int64 `json:"unknown_source"`
	UnknownTarget int64 `json:"unknown_target"`
	// Flagged counts the lines that a person should review, and Flags says why.
	Flagged int64      `json:"flagged,omitzero"`
	Flags   FlagCounts `json:"flags,omitzero"`
}

func (c *Counts) add(other Counts) {
	c.Lines += other.Lines
	c.Skipped += other.Skipped
	c.Tokens += other.Tokens
	c.UnknownSource += other.UnknownSource
	c.UnknownTarget += other.UnknownTarget
	c.Flagged += other.Flagged
	c.Flags.add(other.Flags)
}

// State describes the output so far, which is that of all files one after the other.
type State struct {
	Job
	// Shard is counted from 1.
	Shard int `json:"shard"`
	// Next is the position in the input at which to go on.
	Next int64 `json:"next"`
	// Sizes holds the bytes of each of Names, and CRC the CRC-32 of them all.
	Sizes []int64 `json:"sizes"`
	CRC   uint32  `json:"crc32"`
	Counts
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
	// Release 0fa5c18 gave one name to files whose names differ only in bytes that are not UTF-8.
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

// differences says how j differs from other, or returns "".
func (j Job) differences(other Job) string {
	var found []string
	if j.Model != other.Model {
		found = append(found, "another model")
	}
	if j.Input != other.Input || !slices.Equal(j.Names, other.Names) {
		found = append(found, "another input")
	}
	if j.Shards != other.Shards {
		found = append(found, fmt.Sprintf("%d shards (not %d)", j.Shards, other.Shards))
	}
	for _, flag := range slices.Sorted(maps.Keys(other.Settings)) {
		if _, ok := j.Settings[flag]; !ok {
			found = append(found, "no --"+flag)
		}
	}
	for _, flag := range slices.Sorted(maps.Keys(j.Settings)) {
		if value := j.Settings[flag]; value != other.Settings[flag] {
			found = append(found, fmt.Sprintf("--%s %s", flag, value))
		}
	}
	if len(found) == 0 && !slices.Equal(j.Drafts, other.Drafts) {
		return "files of other formats"
	}
	return strings.Join(found, ", ")
}
