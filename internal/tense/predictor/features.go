package predictor

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/tense/verbs"
)

// Group is a group of features. All but the last two are those of the paper's section 5.1.
type Group uint64

// The groups.
const (
	tenseGroup Group = iota
	verbGroup
	otherVerbsGroup
	positionGroup
	tagsGroup
	syntaxGroup
	markersGroup
	orderingGroup
	rolesGroup
	wordsGroup
	contextGroup
)

var groupNames = []string{
	"english_tense", "verb", "other_verbs", "position", "tags", "syntax", "markers", "ordering", "roles", "words", "context",
}

func (g Group) String() string { return groupNames[g] }

// A feature is its group, followed by so many bits of a hash of its text.
// Any change to the features or to the hash needs a new version of the stored format.
const hashBits = 36

func groupOf(feature uint64) Group { return Group(feature >> hashBits) }

// extractor lists the features of one phrase.
type extractor struct {
	*sentence
	clause   clause
	index    int // of the clause
	verb     string
	group    Group
	features []uint64
}

// extract returns the features of each phrase. before holds the sentences before it, the nearest last.
func extract(analysis verbs.Sentence, before []verbs.Sentence) [][]uint64 {
	s := newSentence(analysis)
	all := make([][]uint64, len(s.clauses))
	for i, c := range s.clauses {
		x := &extractor{sentence: s, clause: c, index: i, verb: s.lemmas[c.Main], features: make([]uint64, 0, 160)}
		for group, add := range []func(){
			tenseGroup: x.englishTense, verbGroup: x.verbForms, otherVerbsGroup: x.otherVerbs, positionGroup: x.position, tagsGroup: x.tags,
			syntaxGroup: x.syntax, markersGroup: x.temporalMarkers, orderingGroup: x.ordering, rolesGroup: x.roles, wordsGroup: x.words,
			contextGroup: func() { x.context(before) },
		} {
			x.group = Group(group)
			add()
		}
		slices.Sort(x.features)
		all[i] = slices.Compact(x.features)
	}
	return all
}

// add adds the feature that has these parts, by FNV-1a.
func (x *extractor) add(parts ...string) {
	const offset, prime = 14695981039346656037, 1099511628211
	hash := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint64(part[i])) * prime
		}
		hash = (hash ^ 0xff) * prime
	}
	x.features = append(x.features, uint64(x.group)<<hashBits|(hash^hash>>hashBits)&(1<<hashBits-1))
}

// cross adds a feature that counts only for this English tense, since a linear model cannot learn that itself.
func (x *extractor) cross(parts ...string) { x.add(append([]string{x.clause.kind}, parts...)...) }

// both adds a feature alone and crossed.
func (x *extractor) both(parts ...string) {
	x.add(parts...)
	x.cross(parts...)
}

func (x *extractor) englishTense() {
	x.add("bias")
	x.cross("modal")
	x.add("tense", x.clause.Tense)
	x.add("tense and voice", x.clause.Tense, x.clause.Voice)
}

func (x *extractor) verbForms() {
	c := x.clause
	var phrase []string
	for _, word := range c.Words {
		phrase = append(phrase, x.forms[word])
	}
	x.cross("negated", strconv.FormatBool(c.negated))
	x.add("auxiliaries", strings.Join(phrase[:len(phrase)-1], " "), x.tag(c.Main))
	x.add("phrase", strings.Join(phrase, " "))
	x.add("form", x.forms[c.Main])
	x.add("lemma", x.verb)
	x.cross("lemma", x.verb, c.Voice)
	x.cross("lemma negated", x.verb, strconv.FormatBool(c.negated))
}

func (x *extractor) otherVerbs() {
	for i := max(x.index-4, 0); i < min(x.index+5, len(x.clauses)); i++ {
		if other := x.clauses[i]; i != x.index {
			x.cross("kind", side(i, x.index), other.kind)
			x.add("form", x.forms[other.Main])
			x.cross("opened", x.form(other.opener), other.Tense)
		}
	}
	x.cross("previous", x.kind(x.index-1))
	x.cross("next", x.kind(x.index+1))
	x.cross("chain", x.kind(x.index-1), x.kind(x.index+1))
	x.cross("previous and opener", x.kind(x.index-1), x.form(x.clause.opener))
	if x.index > 0 {
		previous := x.clauses[x.index-1]
		x.cross("previous verb", x.lemmas[previous.head], previous.Tense)
		x.add("previous verb and opener", x.lemmas[previous.head], x.form(x.clause.opener))
	}
}

func (x *extractor) position() {
	x.cross("word", magnitude(x.clause.Words[0]))
	x.cross("phrase", magnitude(x.index), magnitude(len(x.clauses)-1-x.index))
	x.cross("length", magnitude(len(x.Words)))
}

func (x *extractor) tags() {
	first, main := x.clause.Words[0], x.clause.Main
	var chain []string
	for i := max(first-reach/2, 0); i < min(main+reach/2, len(x.Words)); i++ {
		if tag := x.tag(i); i == main {
			chain = append(chain, "*")
		} else if tag == "MD" || strings.HasPrefix(tag, "VB") {
			chain = append(chain, tag)
		}
	}
	x.cross("verbs", strings.Join(chain, " "))
	x.add("verb", x.tag(main), x.tag(first), x.tag(first-1))
	x.cross("before", x.tag(first-2), x.tag(first-1))
	x.cross("after", x.tag(main+1), x.tag(main+2))
	x.cross("lemma and next", x.verb, x.tag(main+1))
}

func (x *extractor) syntax() {
	c := x.clause
	x.both("relation", x.word(c.head).Relation, x.form(c.opener))
	// A conjunct takes its mood from whatever governs the first one.
	for steps := 0; steps < reach && x.relation(c.head) == "conj"; steps++ {
		first := x.word(c.head).Head
		if first < 0 || x.phraseOf[first] < 0 {
			break
		}
		own := c.opener
		c = x.clauses[x.phraseOf[first]]
		x.cross("conjunct of", c.kind)
		if x.word(own).POS == "SCONJ" {
			x.add("reopened", x.form(own), x.lemma(x.word(c.head).Head))
		}
	}
	x.governor(c)
	x.introduction(c)
	for _, child := range x.children[x.clause.head] {
		x.cross("dependent", x.word(child).Relation)
		if i := x.phraseOf[child]; i >= 0 && i != x.index {
			x.cross("dependent clause", x.relation(child), x.form(x.clauses[i].opener), x.kind(i))
		}
	}
}

// governor describes the word that a clause depends on, which is what calls for a subjunctive.
func (x *extractor) governor(c clause) {
	head, opener, relation := x.word(c.head).Head, x.form(c.opener), x.word(c.head).Relation
	if head < 0 {
		return
	}
	x.add("governor", x.lemma(head), relation)
	x.add("governor and opener", x.lemma(head), opener)
	x.cross("governor", x.lemma(head))
	x.both("governor's tag", x.tag(head), relation, opener)
	x.both("governor's class", eventClasses[x.lemma(head)], x.relation(c.head))
	x.add("governor's governor", x.lemma(x.word(head).Head), x.relation(head), relation)
	if i := x.clauseOf[head]; i >= 0 {
		above := x.clauses[i]
		x.cross("clause above", above.kind, relation)
		x.cross("clause above and opener", above.Tense, opener)
		x.add("clause above negated", x.lemma(above.head), strconv.FormatBool(above.negated), relation)
	}
	if x.relation(c.head) == "acl" {
		x.add("antecedent", x.form(x.child(head, "det")), x.tag(x.child(head, "amod")), x.relation(head))
		x.add("antecedent's adjective", x.form(x.child(head, "amod")))
		x.add("antecedent's verb", x.form(x.child(head, "det")), x.lemma(x.word(head).Head))
	}
}

// introduction reads the words before a clause's opener, which a wrong parse does not change.
func (x *extractor) introduction(c clause) {
	start := c.opener
	if start < 0 {
		if start = c.Words[0]; c.subject >= 0 {
			start = c.subject
		}
		for steps := 0; steps < reach && x.word(start-1).Head == c.subject && c.subject >= 0; steps++ {
			start--
		}
	}
	opener := x.form(c.opener)
	x.both("introduced", x.lemma(start-1), opener)
	x.add("introduced twice", x.lemma(start-2), x.lemma(start-1), opener)
	x.add("opens with", opener, x.form(start+1))
	x.add("introduced and verb", eventClasses[x.lemma(start-1)], opener, x.verb)
	for i, found := start-1, 0; i >= max(start-reach/2, 0) && found < 2 && c.opener >= 0; i-- {
		if pos := x.Words[i].POS; pos == "VERB" || pos == "ADJ" {
			x.add("introduced from afar", x.lemmas[i], opener)
			found++
		}
	}
}

func (x *extractor) temporalMarkers() {
	x.eachNear(func(i int, place string) {
		if marker := x.markers[i]; marker != "" {
			x.cross("marker", marker, place)
			x.both("type", markerTypes[marker], place)
		}
	})
}

// ordering stands in for TimeML: the class of the event, dates and durations, and the order of the sentence's events.
func (x *extractor) ordering() {
	class := eventClasses[x.verb]
	x.both("event", class, x.clause.Voice)
	x.eachNear(func(i int, place string) {
		if expression := timeExpression(x.forms[i]); expression != "" {
			x.cross("time", expression, place)
			x.cross("time and preposition", expression, x.form(x.child(i, "case")), x.form(i-1))
		}
	})
	var past, future bool
	for i := max(x.index-4, 0); i < min(x.index+5, len(x.clauses)); i++ {
		if tense := x.clauses[i].Tense; i != x.index {
			past, future = past || strings.Contains(tense, "past"), future || strings.HasPrefix(tense, "future")
		}
	}
	x.cross("among", class, strconv.FormatBool(past), strconv.FormatBool(future))
}

// roles stands in for semantic roles with the verb's dependents: who does what to whom, and how.
func (x *extractor) roles() {
	c := x.clause
	x.both("subject", x.form(c.subject))
	x.cross("subject's tag", x.tag(c.subject), c.Voice, x.form(x.child(c.subject, "det")))
	x.cross("subject and verb", x.form(c.subject), x.verb)
	x.add("subject and opener", x.form(c.subject), x.form(c.opener))
	if c.head != c.Main {
		x.both("predicate", x.lemmas[c.head])
	}
	for _, child := range x.children[c.head] {
		switch relation := x.relation(child); relation {
		case "obj", "xcomp", "compound":
			x.cross("argument", x.verb, relation, x.lemmas[child])
			x.cross("frame", x.verb, relation)
		case "ccomp":
			x.cross("frame", x.verb, relation)
		case "obl":
			x.cross("oblique", x.form(x.child(child, "case")))
			x.cross("oblique noun", x.lemmas[child])
		case "advmod":
			x.cross("adverb", x.forms[child])
		}
	}
}

// words adds the neighbouring words, and the nearby ones as a bag.
func (x *extractor) words() {
	first, main := x.clause.Words[0], x.clause.Main
	x.cross("before", x.form(first-1))
	x.cross("two before", x.form(first-2), x.form(first-1))
	x.cross("after first", x.form(first+1))
	x.cross("after", x.verb, x.form(main+1))
	x.cross("two after", x.verb, x.form(main+1), x.form(main+2))
	x.cross("around", x.form(first-1), x.verb, x.form(main+1))
	x.cross("ends", x.form(len(x.Words)-1))
	for i := max(first-12, 0); i < min(main+8, len(x.Words)); i++ {
		if i < first || i > main {
			x.add("near", side(i, main), x.lemmas[i])
		}
	}
}

// context describes the tenses of the sentences before.
func (x *extractor) context(before []verbs.Sentence) {
	for i, s := range before {
		distance := strconv.Itoa(len(before) - i)
		for _, phrase := range s.Phrases[max(len(s.Phrases)-reach, 0):] {
			x.cross("tense", distance, phrase.Tense)
		}
		if n := len(s.Phrases); n > 0 && i == len(before)-1 {
			x.cross("last", s.Phrases[n-1].Tense, magnitude(x.index))
		}
	}
}

// eachNear visits the words within reach, and says whether each is in the phrase's own clause, or else on which side.
func (x *extractor) eachNear(visit func(i int, place string)) {
	for i := max(x.clause.Main-reach, 0); i < min(x.clause.Main+reach, len(x.Words)); i++ {
		if x.clauseOf[i] == x.index {
			visit(i, "own")
		} else {
			visit(i, side(i, x.clause.Main))
		}
	}
}

func side(i, centre int) string {
	if i < centre {
		return "left"
	}
	return "right"
}

// magnitude sorts counts into 0, 1, 2-3, 4-7 and so on.
func magnitude(n int) string { return strconv.Itoa(bits.Len(uint(n))) }
