//go:build !js

package token

import (
	"github.com/ikawaha/kagome-dict/ipa"
	kagome "github.com/ikawaha/kagome/v2/tokenizer"
)

// japaneseSegmenter returns a function that cuts Japanese text into words. The first call unpacks the IPA dictionary.
// Stored models depend on how that cuts words, so its version must not change.
//
// Only NewTokenizer leads here, and no package-level variable may: the linker then leaves the dictionary's 12 MB out
// of any program that makes no tokenizer.
func japaneseSegmenter() (func(text string) []string, error) {
	segmenter, err := kagome.New(ipa.DictShrink(), kagome.OmitBosEos())
	if err != nil {
		return nil, err
	}
	return segmenter.Wakati, nil
}
