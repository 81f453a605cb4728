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
	"strings"
)

const (
	format  = "nmtx-job"
	version = 3
)

var errForeign = errors.New("not a file that nmtx infer wrote for a job, or a damaged one")

// stored is a State as its line of JSON has it, but for the checksum.
type stored struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	State
}

// ending returns the checksum's field and the end of the line, given all the bytes before them.
func ending(before []byte) []byte {
	return fmt.Appendf(nil, `,"checksum":"%08x"}`+"\n", crc32.ChecksumIEEE(before))
}

// write writes the State as one line.
func (s *State) write(w io.Writer) error {
	out := stored{Format: format, Version: version, State: *s}
	out.Job, _ = s.recoded(func(text string) (string, error) { return url.PathEscape(text), nil })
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
	if s.Version > version { // before err, since a later version may give a field another type
		return State{}, 0, fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx",
			s.Version, version)
	}
	if err != nil || s.upgrade(line) != nil || !s.hasValidOutputs() || !s.hasValidShard() {
		return State{}, 0, errForeign
	}
	return s.State, int64(len(line)), nil
}

// upgrade checks and decodes the State that was read from a line of any version.
//
// Version 1 has no percent-encoding, and may lack the checksum. Versions 1 and 2 name their settings by the flags
// of nmtx infer, and have the setting "protect" unless the job protected nothing.
func (s *stored) upgrade(line []byte) (err error) {
	if s.Version < 1 || !hasChecksum(line) && (s.Version > 1 || s.Drafts != nil || hasUnknownField(line)) {
		return errForeign
	}
	if s.Version > 1 {
		s.Job, err = s.recoded(url.PathUnescape)
	}
	if s.Version < 3 {
		s.Settings, s.isOldVersion = settingsOfFlags(s.Settings), true
	}
	return err
}

var fieldOfFlag = map[string]string{
	"beam": "Beam", "beam-margin": "Margin", "n-best": "NBest", "length-penalty": "LengthPenalty",
	"ban-unk": "BanUnknown", "replace-unk": "ReplaceUnknown", "no-split": "NoSplit", "tense": "Tense",
	"provider": "Provider", "tf32": "TF32", "glossary": "Glossary", "encoding": "Encoding",
	"input-format": "InputFormat", "column": "Column", "add-column": "AddColumn", "delimiter": "Delimiter",
	"header": "Header", "target": "Target", "factor": "Factors",
}

func settingsOfFlags(flags Settings) Settings {
	patterns := strings.Split(flags["protect"], " --protect ") // "on", and then the patterns
	fields := map[string]any{
		"JSON":      flags["format"] != "",
		"NoProtect": flags["protect"] == "",
		"Protect":   strings.Join(patterns[1:], ValueSeparator),
	}
	for flag, name := range fieldOfFlag {
		fields[name] = flags[flag]
	}
	return Settings{}.With(fields)
}

// hasChecksum reports whether a line ends in the checksum of the rest.
func hasChecksum(line []byte) bool {
	cut := len(line) - len(ending(nil))
	return cut > 0 && bytes.Equal(line[cut:], ending(line[:cut]))
}

// hasUnknownField tells a line whose checksum is damaged, in its name or its value, from one that never had any.
func hasUnknownField(line []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	return decoder.Decode(new(stored)) != nil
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
	for name, value := range j.Settings {
		j.Settings[name], err = recode(value)
		if err != nil {
			return Job{}, err
		}
	}
	return j, nil
}
