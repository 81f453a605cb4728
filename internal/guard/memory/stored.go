package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// storedPair is a line of the form in which a model file holds a memory. It names no file, since paths may be private.
type storedPair struct {
	Source   string `json:"source"`
	Target   string `json:"target"`
	Context  string `json:"context,omitempty"`
	Category string `json:"category,omitempty"`
}

// Encode returns the pairs as JSON lines, for a model file.
func (m *Memory) Encode() string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for p := range m.All() {
		_ = encoder.Encode(storedPair{p.Source, p.Target, p.Context, p.Category}) // it holds only strings
	}
	return out.String()
}

// Decode returns the memory that Encode wrote. Its pairs have the given File, and their number as their Line.
func Decode(encoded, file, targetLang string) (*Memory, error) {
	m := New(targetLang)
	for decoder := json.NewDecoder(bytes.NewBufferString(encoded)); decoder.More(); {
		var p storedPair
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("%s: its translation memory is damaged; export it again", file)
		}
		if err := m.Add(Pair{p.Source, p.Target, p.Context, p.Category, file, m.Len() + 1}); err != nil {
			return nil, err
		}
	}
	return m, nil
}
