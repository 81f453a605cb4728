package verbs

import "fmt"

// Tagger analyses the text of one language. It is safe for concurrent use.
type Tagger struct{ data []byte }

// Builtin returns the embedded tagger of "en" or "fr".
func Builtin(lang string) (*Tagger, error) {
	return nil, fmt.Errorf("no tagger is embedded yet for %q", lang)
}

// Load opens what Bytes returned.
func Load(data []byte) (*Tagger, error) {
	return nil, fmt.Errorf("no format is defined yet for a tagger of %d bytes", len(data))
}

// Bytes returns the tagger's stored form.
func (t *Tagger) Bytes() []byte { return t.data }

// Tag analyses the tokens of one line.
func (t *Tagger) Tag(tokens []string) Sentence {
	var s Sentence
	for i, token := range tokens {
		s.Words = append(s.Words, Word{Form: token, Head: -1, Token: i})
	}
	return s
}
