package codec

import (
	"testing"

	"nmtx/models/vocab"
)

func TestOnlyAVocabularyFromEscapedTextKnowsAnEntity(t *testing.T) {
	for _, c := range []struct {
		tokens []string
		entity string
		want   bool
	}{
		{[]string{"&apos;"}, "&apos;", true},
		{[]string{"&#91; "}, "&#91;", true},
		{[]string{"<0x26>", "apos"}, "&apos;", true},
		{[]string{"<0x26>", "apos"}, "&quot;", false},
		{[]string{"<0x26>", "▁apos"}, "&apos;", false},
		{[]string{"<0x26>", "amp"}, "&amp;", false},
		{[]string{"apos"}, "&apos;", false},
	} {
		if got := KnowsEntity(c.entity, vocab.New(c.tokens)); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
