package token

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/language"
)

// A Tokenizer splits lines into tokens and joins tokens into lines.
// It is safe for concurrent use.
type Tokenizer struct {
	rules writing // nil for the space tokenizer
	// unspaced says that the language has no space between its sentences.
	unspaced bool
}

// writing is a language's way of separating its words.
type writing interface {
	// mappings lists the steps that normalize a line. Each step maps the line's characters and then applies NFC.
	mappings() []func(rune) rune
	scan(normalized string) []string
	join(tokens []string) string
}

// NewTokenizer returns a tokenizer of the given kind. "moses" separates words from punctuation
// by the rules of lang, a tag such as en or fr-CA; Japanese is segmented, and "" and languages other
// than English and French get general rules. "space" splits at white space and changes no character.
func NewTokenizer(kind, lang string) (*Tokenizer, error) {
	if kind != "moses" && kind != "space" {
		return nil, fmt.Errorf("unknown tokenizer %q; use moses for plain text, "+
			"or space for text that is already tokenized", kind)
	}
	if _, ok := language.Parse(lang); !ok && lang != "" && lang != "und" {
		return nil, fmt.Errorf("unknown language %q; use a code such as en, fr, de or fr-CA", lang)
	}
	lang = language.Primary(lang)
	t := &Tokenizer{unspaced: slices.Contains(unspacedLanguages, lang)}
	if kind == "space" {
		return t, nil
	}
	switch lang {
	case "en":
		t.rules = english
	case "fr":
		t.rules = french
	case "tr", "az", "tk", "da":
		t.rules = withNumberEndings
	case "ja":
		segment, err := japaneseSegmenter()
		if err != nil {
			return nil, err
		}
		t.rules = japanese{segment}
	default:
		t.rules = general
	}
	return t, nil
}

// unspacedLanguages are Japanese, and Chinese with its varieties.
var unspacedLanguages = []string{"ja", "zh", "cmn", "yue", "wuu", "lzh"}

// SpacesSentences reports whether the language puts a space between two sentences.
func (t *Tokenizer) SpacesSentences() bool { return !t.unspaced }

// Tokenize returns the tokens of line, none of which is empty or holds white space.
// They may share memory with line, so clone any that is kept much longer.
func (t *Tokenizer) Tokenize(line string) []string {
	if t.rules == nil {
		return strings.Fields(line)
	}
	return t.rules.scan(t.normalize(line))
}

// Detokenize joins tokens into a line, spaced as the language is written. It adds nothing but
// plain spaces, and spaces a token that it does not know, such as <unk>, as a word.
// The ' that closes a ‚ becomes ‘ again.
func (t *Tokenizer) Detokenize(tokens []string) string {
	if t.rules == nil {
		return strings.Join(tokens, " ")
	}
	return t.rules.join(tokens)
}
