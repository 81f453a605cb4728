package token

import (
	"strings"
	"testing"
)

func TestJapaneseIsSegmentedAndJoinedAgain(t *testing.T) {
	tok := moses(t, "ja-JP")
	for line, want := range map[string]string{
		"すもももももももものうち":        "すもも も もも も もも の うち",
		"私は「New York」で3時に寝た。": "私 は 「 New York 」 で 3 時 に 寝 た 。",
	} {
		tokens := tok.Tokenize(line)
		if got := strings.Join(tokens, " "); got != want || tok.Detokenize(tokens) != line {
			t.Errorf("got %q, and back %q", got, tok.Detokenize(tokens))
		}
	}
	if got := strings.Join(tok.Tokenize("ｶﾞｽ　は１２円"), " "); got != "ガス は 12 円" {
		t.Errorf("got %q", got)
	}
	for _, unit := range []string{"猫が好きです。", "猫", "ア"} {
		if long := strings.Repeat(unit, 3000); tok.Detokenize(tok.Tokenize(long)) != long {
			t.Errorf("%s repeated does not come back", unit)
		}
	}
}

func TestTextWithoutSpacesIsNoticed(t *testing.T) {
	for line, unspaced := range map[string]bool{
		"我今天早上去了商店，买了一些苹果。":                               true,
		"我 今天 早上 去 了 商店 ， 买 了 一些 苹果 。":                    false,
		"ฉันไปตลาดเมื่อเช้านี้และซื้อผลไม้":               true,
		"ฉัน ไป ตลาด เมื่อเช้า นี้ และ ซื้อ ผลไม้":        false,
		"私は毎朝コーヒーを飲みます。":                                  true,
		"コンピューター と インターネット を 使い ます 。":                     false,
		"The sign said 中华人民共和国 and nothing else at all .": false,
		"Donaudampfschifffahrtsgesellschaft":              false,
	} {
		var s Spacing
		for range 3 {
			s.Add(moses(t, "zh").Tokenize(line))
		}
		if err := s.Check("f"); (err != nil) != unspaced {
			t.Errorf("%s: %v", line, err)
		}
	}
}
