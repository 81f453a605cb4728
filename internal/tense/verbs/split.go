package verbs

import "strings"

// set is a list of lower-case words.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

// Split divides tokens into words. The forms, put together, spell the same text as the tokens.
func Split(lang string, tokens []string) []Word {
	words := make([]Word, 0, len(tokens)+2)
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		switch {
		case lang == "fr":
			words = appendFrench(words, token, i)
		case i+1 < len(tokens) && isNegation(token, tokens[i+1]): // "don" "'t" becomes "do" "n't"
			last := len(token) - 1
			if last > 0 {
				words = append(words, Word{Form: token[:last], Token: i})
			}
			i++
			words = append(words, Word{Form: token[last:] + tokens[i], Token: i})
		default:
			if at := englishJoint(token, tokens[i+1:]); at > 0 {
				words = append(words, Word{Form: token[:at], Token: i})
				token = token[at:]
			}
			words = append(words, Word{Form: token, Token: i})
		}
	}
	return words
}

// lowerBit turns an ASCII capital into its small letter.
const lowerBit = 0x20

// isNegation reports whether the n of "n't" is at the end of token. "Can" keeps its n.
func isNegation(token, next string) bool {
	endsInN := token != "" && token[len(token)-1]|lowerBit == 'n'
	return endsInN && strings.EqualFold(next, "'t") && !strings.EqualFold(token, "can")
}

// englishJoints gives the length of the first of two words that are written as one.
var englishJoints = map[string]int{
	"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3,
	"dont": 2, "doesnt": 4, "didnt": 3, "cant": 3, "wont": 2, "isnt": 2, "arent": 3, "wasnt": 3, "werent": 4,
	"havent": 4, "hasnt": 3, "couldnt": 5, "wouldnt": 5, "shouldnt": 6, "aint": 2,
	"im": 1, "ive": 1, "youre": 3, "theyre": 4, "hes": 2, "shes": 3, "thats": 4, "theres": 5, "whats": 4,
}

var (
	// likePossessives gives the length of the first word in misspellings of "it's" and "you're". They are split only
	// before a word of noPossessed, which cannot follow a possessive: "its not", "your the best".
	likePossessives = map[string]int{"its": 2, "your": 3}
	noPossessed     = setOf(`a an the not so too been because my your in on at about for like just kind
		ok okay gonna what how`)
)

// englishJoint returns the length of the first of the token's two words, or 0 if it is one word.
func englishJoint(token string, rest []string) int {
	var lower [len("shouldnt")]byte
	if len(token) > len(lower) {
		return 0
	}
	for i := range len(token) {
		lower[i] = token[i] | lowerBit
	}
	if at := likePossessives[string(lower[:len(token)])]; at > 0 && len(rest) > 1 && noPossessed[rest[0]] {
		ambiguous := rest[0] == "kind" || rest[0] == "just" || rest[0] == "like" // "its just reward"
		if !ambiguous || rest[1] == "of" || noPossessed[rest[1]] {
			return at
		}
	}
	return englishJoints[string(lower[:len(token)])]
}

var (
	// enclitics are the pronouns that a hyphen can join to a French verb.
	enclitics = setOf("je tu il elle on nous vous ils elles ce moi toi le la les lui leur y en m' t' l'")
	// notSplit lists the compound words that only look as if they ended in one.
	notSplit = setOf("rendez-vous chez-moi chez-toi garde-à-vous sot-l' entre-nous tête-en-l'")
)

// appendFrench takes the pronouns off a token such as "a-t-il" or "donne-le-moi", each with its hyphen.
func appendFrench(words []Word, token string, index int) []Word {
	const mostPronouns = 3
	var cuts [mostPronouns]int // where each pronoun starts, the last one first
	n, end := 0, len(token)
	for ; n < mostPronouns; n++ {
		at := strings.LastIndexByte(token[:end], '-')
		if at <= 0 || !enclitics[strings.ToLower(token[at+1:end])] || notSplit[strings.ToLower(token)] {
			break
		}
		if at > 2 && strings.EqualFold(token[at-2:at], "-t") {
			at -= 2
		}
		cuts[n], end = at, at
	}
	start := 0
	for n--; n >= 0; n-- {
		words = append(words, Word{Form: token[start:cuts[n]], Token: index})
		start = cuts[n]
	}
	return append(words, Word{Form: token[start:], Token: index})
}

// Key returns the normalized spelling under which the lexicon and the rules know a word: lower case, with one form of
// quotation mark, dash and apostrophe, and zeros for a number.
func Key(form string) string {
	key := strings.ToLower(form)
	switch key {
	case "'t", "nt", "n’t":
		return "n't"
	case "«", "»", "“", "”":
		return `"`
	case "–", "—", "--":
		return "-"
	case "-t-il", "-t-elle", "-t-on":
		return key[len("-t"):]
	}
	if key != "" && '0' <= key[0] && key[0] <= '9' && key[len(key)-1] <= '9' {
		return "0000"[:min(len(key), 4)] // of a number, only the length counts
	}
	return strings.ReplaceAll(key, "’", "'")
}

// sentenceEnd returns the index after the last word of the sentence that starts at words[start].
func sentenceEnd(words []Word, start int, cased bool) int {
	for i := start + 1; i < len(words); i++ {
		if mark := words[i-1].Form; mark == "." || mark == "?" || mark == "!" {
			if shape := shapeOf(words[i].Form); shape&capital != 0 || !cased && shape&small != 0 {
				return i
			}
		}
	}
	return len(words)
}
