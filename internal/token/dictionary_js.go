package token

import "errors"

// japaneseSegmenter fails in a browser, whose download the dictionary would make 12 MB larger.
func japaneseSegmenter() (func(text string) []string, error) {
	return nil, errors.New("the WebAssembly build has no Japanese dictionary; run this model with a native build")
}
