package printf

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDirectivesAreFoundWhole(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{InProse, "%s, %2$-5.*1$lld, %(user name)s, %@, %<PRIu64>", "%s|%2$-5.*1$lld|%(user name)s|%@|%<PRIu64>"},
		{InProse, "5% of them, %I64d, %-d", "%I64d|%-d"},
		{InFormat, "5% of %(a:b)s", "% o|%(a:b)s"},
		{Positional, "%1$s %(a)s %05d", "%05d"},
	} {
		if got := strings.Join(regexp.MustCompile(c.pattern).FindAllString(c.text, -1), "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestATextIsAFormatIfEachPercentSignIsADirective(t *testing.T) {
	for _, c := range []struct {
		text     string
		count    int
		isFormat bool
	}{{"%s is 5%% of %d", 2, true}, {"%s is 5% of %d", 2, false}, {"%d %B", 1, false}, {"%%s", 0, true}} {
		if places, isFormat := Arguments(c.text); len(places) != c.count || isFormat != c.isFormat {
			t.Errorf("%q: got %v, %v", c.text, places, isFormat)
		}
	}
}

func TestAStarTakesAnArgumentOfItsOwn(t *testing.T) {
	if got := Number([]string{"%s", "%*.*f", "%d"}); !slices.Equal(got, []string{"%1$s", "%4$*2$.*3$f", "%5$d"}) {
		t.Errorf("got %q", got)
	}
}
