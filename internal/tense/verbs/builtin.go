package verbs

import _ "embed"

//go:embed taggers/fr.tagger
var storedFrench []byte

// Builtin decodes the French tagger. Use taggers.French instead.
func Builtin(string) (*Tagger, error) { return Load(storedFrench) }
