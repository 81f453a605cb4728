package corpus

import (
	"hash/crc32"
	"strings"

	"nmtx/internal/guard/protect"
)

// One pair in unmaskedOneIn keeps its placeholders and tags, so that the model also learns to translate them raw.
const unmaskedOneIn = 4

// masker shows a model its training pairs as translation will show it text: with stand-ins such as X1 in place of
// placeholders such as %s. The zero masker changes nothing.
type masker struct{ protector *protect.Protector }

// newMasker masks only for a model with SentencePiece, since one of words cannot learn to copy stand-ins. A factor's
// labels belong to the tokens of the raw text, which therefore stays as it is.
func newMasker(o Options) masker {
	if !o.Pieces || o.Legacy || len(o.FactorNames) > 0 {
		return masker{}
	}
	return masker{protect.New(protect.Options{
		SourceLang: o.Text.SourceLang,
		TargetLang: o.Text.TargetLang,
		CanRead:    func(rune) bool { return true }, // the vocabulary gains every character of the corpus
		Rarity:     func(string) int { return 0 },
		Copies:     true,
	})}
}

func (m masker) mask(source, target string) (maskedSource, maskedTarget string) {
	if m.protector == nil || crc32.ChecksumIEEE([]byte(strings.TrimSpace(source)))%unmaskedOneIn == 0 {
		return source, target
	}
	return m.protector.MaskPair(source, target)
}
