package review

import (
	"slices"
	"strings"
	"testing"
)

func TestANumberMayBeWrittenAnotherWayButNotLost(t *testing.T) {
	for pair, lost := range map[string]bool{
		"247 books|des livres": true, "247|274": true, "5 and 6|5 et 5": true, "1,000|1 et 0": true, "2.5|2": true,
		"at 10:30|à 10 h": true, "13|trois": true, "7|la vie": true, "1995|95": true,
		"no digits|9": false, "12,345.67|12\u202f345,67": false, "1000|1 000": false, "3 dogs|Trois chiens": false,
		"5 p.m.|17 h": false, "at 5:30pm|à 17h30": false, "10:00|10 h": false, "the 1990s|les années 90": false,
		"19th century|XIXe siècle": false, "007|7": false, "42|٤٢": false, "1,2,3|1, 2, 3": false, "G20|G 20": false,
		"some 30|une trentaine": false,
		"2010-11|2010-2011":     false, "in 2010 300 came|en 2010, 300": false, "page 12 345|pages 12, 345": false,
	} {
		source, translation, _ := strings.Cut(pair, "|")
		if LosesNumber(source, translation, "fr") != lost {
			t.Errorf("%s: want lost to be %v", pair, lost)
		}
	}
}

func TestARepetitionIsOneThatTheSourceLacks(t *testing.T) {
	for pair, want := range map[string]bool{
		"abc|xyzxyz": true, "abc|xxxx": true, "abc|wxyxyxy": true, "aab|" + strings.Repeat("x", 30): true,
		"abc|xxx": false, "abc|xyxy": false, "abc|xyzwxyz": false, "abab|xyzxyz": false, "|": false,
	} {
		source, target, _ := strings.Cut(pair, "|")
		if Repeats([]int32(source), []int32(target)) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestATranslationWithNoWordIsShort(t *testing.T) {
	for pair, want := range map[string]Flags{"Hi|- -": Short, "Hi|Salut": 0, "Yes|O": 0, "...|…": 0} {
		source, translation, _ := strings.Cut(pair, "|")
		if got := Length(Width(source), Width(translation)); got != want {
			t.Errorf("%s: got %v", pair, got.Names())
		}
	}
}

func TestLengthIsJudgedAlikeInAnyScript(t *testing.T) {
	const english = "The committee has not yet published its report."
	for translation, want := range map[string]Flags{
		"La commission n'a pas encore publié son rapport.": 0,
		"委员会尚未发表报告。":                                       0,
		"Комитет ещё не опубликовал свой доклад.":          0,
		"La commission.":                   Short,
		strings.Repeat("Le rapport. ", 12): Long,
	} {
		if got := Length(Width(english), Width(translation)); got != want {
			t.Errorf("%s: got %v", translation, got.Names())
		}
	}
	if got := (Number | Tense).Names(); !slices.Equal(got, []string{"number", "tense"}) {
		t.Errorf("got %v", got)
	}
}
