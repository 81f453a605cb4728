package predictor

import "strings"

// position says where the phrase stands, and how long the sentence is.
func (x *extractor) position() {
	x.addCrossed("word", magnitude(x.clause.Words[0]))
	x.addCrossed("phrase", magnitude(x.index), magnitude(len(x.clauses)-1-x.index))
	x.addCrossed("length", magnitude(len(x.Words)))
}

// tags describes the tags around the phrase, and those of the verbs near it.
func (x *extractor) tags() {
	first, main := x.clause.Words[0], x.clause.Main
	var chain []string
	for i := max(first-maxScan/2, 0); i < min(main+maxScan/2, len(x.Words)); i++ {
		if tag := x.tag(i); i == main {
			chain = append(chain, "*")
		} else if tag == "MD" || strings.HasPrefix(tag, "VB") {
			chain = append(chain, tag)
		}
	}
	x.addCrossed("verbs", strings.Join(chain, " "))
	x.add("verb", x.tag(main), x.tag(first), x.tag(first-1))
	x.addCrossed("before", x.tag(first-2), x.tag(first-1))
	x.addCrossed("after", x.tag(main+1), x.tag(main+2))
	x.addCrossed("lemma and next", x.verb, x.tag(main+1))
}

// words adds the neighbouring words, and the nearby ones as a bag.
func (x *extractor) words() {
	first, main := x.clause.Words[0], x.clause.Main
	x.addCrossed("before", x.form(first-1))
	x.addCrossed("two before", x.form(first-2), x.form(first-1))
	x.addCrossed("after first", x.form(first+1))
	x.addCrossed("after", x.verb, x.form(main+1))
	x.addCrossed("two after", x.verb, x.form(main+1), x.form(main+2))
	x.addCrossed("around", x.form(first-1), x.verb, x.form(main+1))
	x.addCrossed("ends", x.form(len(x.Words)-1))
	const bagBefore, bagAfter = 12, 8 // words
	for i := max(first-bagBefore, 0); i < min(main+bagAfter, len(x.Words)); i++ {
		if i < first || i > main {
			x.add("near", side(i, main), x.lemmas[i])
		}
	}
}
