//go:build !js

package label

import "nmtx/internal/tense/verbs/taggers"

func init() { FrenchTagger = taggers.French }
