// Package plurals knows the plural forms of languages, as CLDR names them and as gettext and Qt number them, and finds
// numbers that take each form.
package plurals

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/language"
)

const (
	oneForm         = "nplurals=1; plural=0;"
	singularForOne  = "nplurals=2; plural=(n != 1);"
	singularUpToOne = "nplurals=2; plural=(n > 1);"
	slavicFew       = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"

	maxForms      = 20
	maxRuleTokens = 500
)

// A headerRow gives the Plural-Forms header of some languages. A code with a region overrides its language.
type headerRow struct{ languages, header string }

var headers = []headerRow{
	{"id ja km ko lo ms my th vi zh", oneForm},
	{
		"af az bg bn ca da de el en eo es et eu fi fo fy gl gu he hi hu it ka kk kn ml mn mr nb ne nl nn no " +
			"pa pt sq sv sw ta te tr ur",
		singularForOne,
	},
	{"fa fr oc pt-BR", singularUpToOne},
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

// HeaderOf returns the Plural-Forms header for a code such as pt_BR, or "" if it is unknown.
func HeaderOf(locale string) string { return findHeader(headers, locale) }

func findHeader(rows []headerRow, locale string) string {
	for _, code := range []string{language.Canonical(locale), language.Primary(locale)} {
		for _, row := range rows {
			if slices.Contains(strings.Fields(row.languages), code) {
				return row.header
			}
		}
	}
	return ""
}

// Forms describes the forms of a language. The zero value stands for an unknown language.
type Forms struct {
	Count int
	One   int // the form that n = 1 takes
	Many  int // the form that most numbers take
	// OnlyOne says that no number above 1 takes the form of 1, so that a message may leave the number out.
	OnlyOne bool

	rule []string // the tokens of the expression that gives a number's form
}

// List returns the forms in the rule's order, with the categories that they have in a language.
// A form that no number takes gets the numbers of the commonest.
func (f Forms) List(code string) []Form {
	categoryOf := RuleOf(code)
	numbersOfForm := func(form int) []string {
		return numbersOf(func(number string) bool {
			n, err := strconv.Atoi(number)
			e := evaluator{tokens: f.rule, n: n}
			return err == nil && e.conditional() == form
		})
	}
	var list []Form
	for form := range f.Count {
		numbers := numbersOfForm(form)
		if numbers == nil {
			numbers = append(numbersOfForm(f.Many), "32")
		}
		list = append(list, Form{categoryOf(numbers[0]), numbers})
	}
	return list
}

var (
	pluralCount = regexp.MustCompile(`nplurals\s*=\s*(\d+)`)
	pluralRule  = regexp.MustCompile(`\bplural\s*=([^;]*)`)
	pluralToken = regexp.MustCompile(`\d+|[<>=!]=|&&|\|\||\S`)

	errSyntax = errors.New("it is not of the form nplurals=2; plural=(n != 1);")
)

// Parse reads a Plural-Forms header, and tries its rule on the numbers up to 1,000 as msgfmt does.
func Parse(header string) (Forms, error) {
	count, rule := pluralCount.FindStringSubmatch(header), pluralRule.FindStringSubmatch(header)
	if count == nil || rule == nil {
		return Forms{}, errSyntax
	}
	forms := Forms{OnlyOne: true}
	forms.Count, _ = strconv.Atoi(count[1]) // a number that overflows becomes the largest
	tokens := pluralToken.FindAllString(rule[1], maxRuleTokens+1)
	if forms.Count > maxForms || len(tokens) > maxRuleTokens {
		return Forms{}, fmt.Errorf("it may have %d forms and %d symbols at most",
			maxForms, maxRuleTokens)
	}
	forms.rule = tokens
	uses := make([]int, forms.Count)
	for n := range 1001 {
		e := evaluator{tokens: tokens, n: n}
		form := e.conditional()
		if e.faulty || len(e.tokens) > 0 {
			return Forms{}, errSyntax
		}
		if form < 0 || form >= forms.Count {
			return Forms{}, fmt.Errorf("it gives form %d for n = %d, but nplurals is %d", form, n, forms.Count)
		}
		uses[form]++
		if n == 1 {
			forms.One = form
		}
		if n > 1 && form == forms.One {
			forms.OnlyOne = false
		}
	}
	forms.Many = slices.Index(uses, slices.Max(uses))
	return forms, nil
}

// An evaluator computes a rule, which is an expression of C in n, as it reads it.
type evaluator struct {
	tokens []string
	n      int
	faulty bool
}

// operators lists the binary operators by precedence, lowest first.
var operators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}

// accept reads the next token if it is one of those given, and returns it. Otherwise it returns "".
func (e *evaluator) accept(wanted ...string) string {
	if len(e.tokens) == 0 || !slices.Contains(wanted, e.tokens[0]) {
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *evaluator) expect(token string) {
	if e.accept(token) == "" {
		e.faulty = true
	}
}

func (e *evaluator) conditional() int {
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

func (e *evaluator) binary(level int) int {
	if level == len(operators) {
		return e.operand()
	}
	value := e.binary(level + 1)
	for {
		operator := e.accept(operators[level]...)
		if operator == "" {
			return value
		}
		value = apply(operator, value, e.binary(level+1))
	}
}

func (e *evaluator) operand() int {
	switch e.accept("n", "!", "(") {
	case "n":
		return e.n
	case "!":
		return apply("==", e.operand(), 0)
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

// apply computes as C does, but a division by zero gives 0: it may lie in a branch not taken.
func apply(operator string, a, b int) int {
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
