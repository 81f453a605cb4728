package review

import "math"

// LowConfidence is the confidence below which a translation is flagged.
const LowConfidence = 0.05

// Confidence rates the translation of a sentence from 0 to 1. It is a logistic regression, fitted to tell which of
// 2,300 software messages Firefox's English-Portuguese model does not put in its worst fifth by chrF.
func (f Fit) Confidence() float64 {
	if f.Tokens == 0 {
		return 1 // the sentence is only copied
	}
	characters := float64(f.Characters + 3)
	// doubt is the root of the negative log-probability per character. Unlike that per token, it does not depend on how
	// finely the model's vocabulary cuts the text.
	doubt := math.Sqrt(max(-f.Score, 0) / characters)
	rarity := float64(f.Pieces) / float64(f.SourceWidth+1) // rare words are cut into many pieces
	brevity := 1 / math.Sqrt(max(characters, 16))          // a short text has little context
	copied := float64(f.Copied) / characters
	return 1 / (1 + math.Exp(-(6.4 - 12*doubt - 2*rarity - 9.5*brevity - 3*copied)))
}

// Judge returns the confidence of a line, given that of its weakest sentence and its flags, each of which halves it.
// It adds the flag Unsure if the confidence is low and no other flag says why.
func Judge(confidence float64, flags Flags) (float64, Flags) {
	switch {
	case flags&Invented != 0:
		return 0, flags
	case flags == 0 && confidence < LowConfidence:
		return confidence, Unsure
	}
	return math.Ldexp(confidence, -flags.Count()), flags
}
