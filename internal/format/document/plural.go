package document

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	slavicFew = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"

	maxPluralForms      = 20
	maxPluralRuleTokens = 500
)

// pluralHeaders gives the Plural-Forms header of languages. A code with a region overrides its language.
var pluralHeaders = []struct{ languages, header string }{
	{"id ja km ko lo ms my th vi zh", "nplurals=1; plural=0;"},
	{
		"af az bg bn ca da de el en eo es et eu fi fo fy gl gu he hi hu it ka kk kn ml mn mr nb ne nl nn no " +
			"pa pt sq sv sw ta te tr ur",
		"nplurals=2; plural=(n != 1);",
	},
	{"fa fr oc pt_BR", "nplurals=2; plural=(n > 1);"},
	{"is mk", "nplurals=2; plural=(n%10 != 1 || n%100 == 11);"},
	{"lv", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);"},
	{"ga", "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);"},
	{"ro", "nplurals=3; plural=(n==1 ? 0 : (n==0 || (n%100 > 0 && n%100 < 20)) ? 1 : 2);"},
	{"lt", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);"},
	{"be bs hr ru sr uk", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : " + slavicFew + " ? 1 : 2);"},
	{"cs sk", "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);"},
	{"pl", "nplurals=3; plural=(n==1 ? 0 : " + slavicFew + " ? 1 : 2);"},
	{"sl", "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);"},
	{"ar", "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);"},
}

// pluralHeaderOf returns the Plural-Forms header for a code such as pt_BR, or "" if it is unknown.
func pluralHeaderOf(locale string) string {
	for _, code := range []string{locale, languageOfLocale(locale)} {
		for _, row := range pluralHeaders {
			if slices.Contains(strings.Fields(row.languages), code) {
				return row.header
			}
		}
	}
	return ""
}

// languageOfLocale returns the language of a code such as pt_BR or sr@latin.
func languageOfLocale(locale string) string {
	if end := strings.IndexAny(locale, "_-@."); end >= 0 {
		locale = locale[:end]
	}
	return strings.ToLower(locale)
}

// pluralForms describes the forms of a language. The zero value stands for an unknown language.
type pluralForms struct {
	count int
	one   int // the form that n = 1 takes
	many  int // the form that most numbers take
	// onlyOne says that no number above 1 takes the form of 1, so that a message may leave the number out.
	onlyOne bool
}

var (
	pluralCount = regexp.MustCompile(`nplurals\s*=\s*(\d+)`)
	pluralRule  = regexp.MustCompile(`\bplural\s*=([^;]*)`)
	pluralToken = regexp.MustCompile(`\d+|[<>=!]=|&&|\|\||\S`)

	errPluralSyntax = errors.New("it is not of the form nplurals=2; plural=(n != 1);")
)

// parsePluralForms reads a Plural-Forms header, and tries its rule on the numbers up to 1,000 as msgfmt does.
func parsePluralForms(header string) (pluralForms, error) {
	count, rule := pluralCount.FindStringSubmatch(header), pluralRule.FindStringSubmatch(header)
	if count == nil || rule == nil {
		return pluralForms{}, errPluralSyntax
	}
	forms := pluralForms{onlyOne: true}
	forms.count, _ = strconv.Atoi(count[1]) // a number that overflows becomes the largest
	tokens := pluralToken.FindAllString(rule[1], maxPluralRuleTokens+1)
	if forms.count > maxPluralForms || len(tokens) > maxPluralRuleTokens {
		return pluralForms{}, fmt.Errorf("it may have %d forms and %d symbols at most",
			maxPluralForms, maxPluralRuleTokens)
	}
	uses := make([]int, forms.count)
	for n := range 1001 {
		e := pluralEvaluator{tokens: tokens, n: n}
		form := e.conditional()
		if e.faulty || len(e.tokens) > 0 {
			return pluralForms{}, errPluralSyntax
		}
		if form < 0 || form >= forms.count {
			return pluralForms{}, fmt.Errorf("it gives form %d for n = %d, but nplurals is %d", form, n, forms.count)
		}
		uses[form]++
		if n == 1 {
			forms.one = form
		}
		if n > 1 && form == forms.one {
			forms.onlyOne = false
		}
	}
	forms.many = slices.Index(uses, slices.Max(uses))
	return forms, nil
}

// A pluralEvaluator computes a rule, which is an expression of C in n, as it reads it.
type pluralEvaluator struct {
	tokens []string
	n      int
	faulty bool
}

// pluralOperators lists the binary operators, from those that bind the least.
var pluralOperators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}

// accept reads the next token if it is one of those given, and returns it. Otherwise it returns "".
func (e *pluralEvaluator) accept(wanted ...string) string {
	if len(e.tokens) == 0 || !slices.Contains(wanted, e.tokens[0]) {
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *pluralEvaluator) expect(token string) {
	if e.accept(token) == "" {
		e.faulty = true
	}
}

func (e *pluralEvaluator) conditional() int {
	condition := e.binary(0)
	if e.accept("?") == "" {
		return condition
	}
	ifTrue := e.conditional()
	e.expect(":")
	ifFalse := e.conditional()
	if condition != 0 {
		return ifTrue
	}
	return ifFalse
}

func (e *pluralEvaluator) binary(level int) int {
	if level == len(pluralOperators) {
		return e.operand()
	}
	value := e.binary(level + 1)
	for {
		operator := e.accept(pluralOperators[level]...)
		if operator == "" {
			return value
		}
		value = applyPluralOperator(operator, value, e.binary(level+1))
	}
}

func (e *pluralEvaluator) operand() int {
	switch e.accept("n", "!", "(") {
	case "n":
		return e.n
	case "!":
		return applyPluralOperator("==", e.operand(), 0)
	case "(":
		value := e.conditional()
		e.expect(")")
		return value
	}
	if len(e.tokens) == 0 {
		e.faulty = true
		return 0
	}
	value, err := strconv.Atoi(e.tokens[0])
	e.faulty = e.faulty || err != nil
	e.tokens = e.tokens[1:]
	return value
}

// applyPluralOperator computes as C does, but a division by zero gives 0: it may lie in a branch not taken.
func applyPluralOperator(operator string, a, b int) int {
	switch {
	case operator == "+":
		return a + b
	case operator == "-":
		return a - b
	case operator == "*":
		return a * b
	case operator == "/" && b != 0:
		return a / b
	case operator == "%" && b != 0:
		return a % b
	case operator == "||" && (a != 0 || b != 0), operator == "&&" && a != 0 && b != 0,
		operator == "==" && a == b, operator == "!=" && a != b,
		operator == "<" && a < b, operator == "<=" && a <= b,
		operator == ">" && a > b, operator == ">=" && a >= b:
		return 1
	}
	return 0
}
