package text

import "testing"

func moses(t testing.TB, lang string) *Tokenizer {
	t.Helper()
	tok, err := NewTokenizer("moses", lang)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}
