package jobfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/url"
	"slices"
	"unicode/utf8"
)

const (
	format = "nmtx-job"
	// In plainVersion, names and settings stand as they are, which JSON allows only for UTF-8.
	// In escapedVersion they are percent-encoded, so that they may hold any bytes, and there may be drafts.
	plainVersion   = 1
	escapedVersion = 2
)

var errForeign = errors.New("not a file that nmtx infer wrote for a job, or a damaged one")

// stored is a State as its line of JSON has it, but for the checksum.
type stored struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	State
}

// ending returns the last field of a line and what closes the line, given all the bytes before them.
func ending(before []byte) []byte {
	return fmt.Appendf(nil, `,"checksum":"%08x"}`+"\n", crc32.ChecksumIEEE(before))
}

// write writes the State as one line, in the lowest version that can hold it.
func (s *State) write(w io.Writer) error {
	out := stored{Format: format, Version: plainVersion, State: *s}
	if !s.isUTF8() || len(s.Drafts) > 0 {
		out.Version = escapedVersion
		out.Job, _ = s.recoded(func(text string) (string, error) { return url.PathEscape(text), nil })
	}
	line, err := json.Marshal(out)
	if err != nil {
		return err
	}
	line = bytes.TrimSuffix(line, []byte("}"))
	_, err = w.Write(append(line, ending(line)...))
	return err
}

// readState reads the State on the first line of r, and returns the length of that line too.
func readState(r io.Reader) (State, int64, error) {
	in := bufio.NewReader(io.LimitReader(r, maxStateBytes))
	// Some other file is refused by its first bytes, however long its first line is.
	const opening = `{"format":"` + format + `"`
	if start, _ := in.Peek(len(opening)); string(start) != opening {
		return State{}, 0, errForeign
	}
	line, err := in.ReadBytes('\n')
	if err != nil {
		return State{}, 0, errForeign
	}
	var s stored
	err = json.Unmarshal(line, &s)
	if s.Version > escapedVersion { // before err, since a later version may give a field another type
		return State{}, 0, fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx",
			s.Version, escapedVersion)
	}
	if err != nil || !hasChecksum(line) && !isReleased(line) {
		return State{}, 0, errForeign
	}
	if s.Version == escapedVersion {
		s.Job, err = s.recoded(url.PathUnescape)
	}
	if err != nil || s.Version < plainVersion || !s.hasValidOutputs() || !s.hasValidShard() {
		return State{}, 0, errForeign
	}
	return s.State, int64(len(line)), nil
}

// hasChecksum reports whether a line ends in the checksum of the rest.
func hasChecksum(line []byte) bool {
	cut := len(line) - len(ending(nil))
	return cut > 0 && bytes.Equal(line[cut:], ending(line[:cut]))
}

// isReleased reports whether a line is as release 0fa5c18 wrote them, with no checksum. A line whose checksum
// is damaged, in its name or its value, has a field too many for that.
func isReleased(line []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	var s stored
	return decoder.Decode(&s) == nil && s.Version == plainVersion && s.Drafts == nil
}

func (j Job) isUTF8() bool {
	texts := slices.AppendSeq(slices.Clone(j.Names), maps.Values(j.Settings))
	return !slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) })
}

// recoded returns a copy of j in which each name and the value of each setting has gone through recode.
func (j Job) recoded(recode func(string) (string, error)) (Job, error) {
	j.Names = slices.Clone(j.Names)
	j.Settings = maps.Clone(j.Settings)
	var err error
	for i, name := range j.Names {
		j.Names[i], err = recode(name)
		if err != nil {
			return Job{}, err
		}
	}
	for flag, value := range j.Settings {
		j.Settings[flag], err = recode(value)
		if err != nil {
			return Job{}, err
		}
	}
	return j, nil
}
