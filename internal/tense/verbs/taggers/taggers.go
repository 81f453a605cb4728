// Package taggers embeds the English and the French tagger, which take about 1 MB each. The linker keeps a tagger
// only in a program that calls its function. The NOTICE files credit the treebanks, and "make taggers" trains them.
package taggers

import (
	_ "embed"
	"sync"

	"nmtx/internal/tense/verbs"
)

var (
	//go:embed en.tagger
	storedEnglish []byte
	//go:embed fr.tagger
	storedFrench []byte

	english, french decoded
)

// English returns the English tagger, which it decodes on the first call.
func English() *verbs.Tagger { return english.get(storedEnglish) }

// French returns the French tagger, which it decodes on the first call.
func French() *verbs.Tagger { return french.get(storedFrench) }

// For returns the tagger of "en" or "fr".
func For(lang string) (*verbs.Tagger, error) {
	switch lang {
	case "en":
		return English(), nil
	case "fr":
		return French(), nil
	}
	return nil, verbs.CheckLanguage(lang)
}

type decoded struct {
	once   sync.Once
	tagger *verbs.Tagger
}

func (d *decoded) get(stored []byte) *verbs.Tagger {
	d.once.Do(func() {
		var err error
		if d.tagger, err = verbs.Load(stored); err != nil {
			panic(err) // the bytes are part of the program
		}
	})
	return d.tagger
}
