//go:build !js || !textonly

package label

import "nmtx/internal/tense/verbs/taggers"

func init() { FrenchTagger = taggers.French }
