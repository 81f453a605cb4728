package review

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/token"
)

func TestANumberMayBeWrittenAnotherWayButNotLost(t *testing.T) {
	for pair, lost := range map[string]bool{
		"247 books|des livres": true, "247|274": true, "5 and 6|5 et 5": true, "1,000|1 et 0": true, "2.5|2": true,
		"at 10:30|à 10 h": true, "13|trois": true, "7|la vie": true, "1995|95": true,
		"no digits|9": false, "12,345.67|12\u202f345,67": false, "1000|1 000": false, "3 dogs|Trois chiens": false,
		"5 p.m.|17 h": false, "at 5:30pm|à 17h30": false, "10:00|10 h": false, "the 1990s|les années 90": false,
		"19th century|XIXe siècle": false, "007|7": false, "42|٤٢": false, "1,2,3|1, 2, 3": false, "G20|G 20": false,
		"some 30|une trentaine": false, "100,000|100 mille": false,
		"2010-11|2010-2011": false, "in 2010 300 came|en 2010, 300": false, "page 12 345|pages 12, 345": false,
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

func TestAValueMayBeWrittenAnotherWayButNotChanged(t *testing.T) {
	for triple, changed := range map[string]bool{
		"fr|Seventy-five came|Soixante-cinq": true, "fr|Seventy-five came|Soixante-quinze": false,
		"fr|ninety-seven|quatre-vingt-dix-sept": false, "fr|seventy-one|soixante et onze": false,
		"fr|two hundred and six|206": false, "fr|two hundred and six|deux cent sept": true,
		"fr|ten years|une décennie": false, "fr|twenty per cent|vingt pour cent": false,
		"fr|two or three|deux ou trois": false, "fr|1.5 billion|1,5 milliard": false, "fr|12 billion|12 millions": true,
		"pt|12 billion|12 mil milhões": false, "pt|three hundred and fifty|trezentos e cinquenta": false,
		"pt|sixty-six|sessenta e sete": true, "de|seventy-five|fünfundsiebzig": false, "de|thirteen|dreizehn": false,
		"de|seventy-five|siebenundfünfzig": true, "es|twenty-two thousand|veintidós mil": false,
		"it|twenty-one|ventuno": false, "ro|twenty-one million|douăzeci și unu de milioane": false,
		"fr|two million to three million|deux à trois millions": false,
		"ru|12 million|12 миллионов":                            false,

		"fr|at 12:30 a.m.|à 12 h 30": true, "fr|at 12:30 a.m.|à 0 h 30": false, "fr|at 5pm|à 5 h": true,
		"fr|at 5pm|à 5 h du soir": false, "fr|at 5 p.m.|à 17h": false, "fr|at 9 a.m.|à 9 h": false,
		"pt|at 5 pm|às 5 pm": false,

		"fr|¥12 million|¥ 12 millions d'euros": true, "fr|¥12 million|12 millions de yens": false,
		"fr|£5|5 €": true, "fr|£5|5 livres": false, "fr|$5 or 4 euros|5 dollars ou 4 €": false,
	} {
		parts := strings.Split(triple, "|")
		if (Languages{"en", parts[0]}).ChangesValue(parts[1], parts[2]) != changed {
			t.Errorf("%s: want changed to be %v", triple, changed)
		}
	}
}

func TestPlainNumbersAreDigitsOfThe24HourClock(t *testing.T) {
	const source = "Seventy-five of one hundred and two left at 12:30 a.m. or 5 p.m."
	got, _ := token.Apply(source, Languages{"en", "fr"}.PlainNumbers(source))
	if got != "75 of 102 left at 0:30 or 17:00." {
		t.Errorf("got %q", got)
	}
}

func FuzzValues(f *testing.F) {
	f.Add("1.5 thousand at 5 p.m. for $2", "mille cinq cents à 17 h")
	f.Fuzz(func(t *testing.T, source, translation string) {
		for _, l := range []Languages{{"en", "fr"}, {"de", "en"}} {
			l.ChangesValue(source, translation)
			if l.Source == "en" && (Languages{"en", "en"}).ChangesValue(source, source) {
				t.Errorf("%q differs from itself", source)
			}
			token.Apply(source, l.PlainNumbers(source))
		}
	})
}
