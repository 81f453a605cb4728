package predictor

import "strconv"

// syntax describes the clause's place in the dependency tree.
func (x *extractor) syntax() {
	c := x.clause
	x.addBoth("relation", x.word(c.head).Relation, x.form(c.opener))
	// A conjunct takes its mood from whatever governs the first one.
	for steps := 0; steps < maxScan && x.relation(c.head) == "conj"; steps++ {
		first := x.word(c.head).Head
		if first < 0 || x.phraseOf[first] < 0 {
			break
		}
		own := c.opener
		c = x.clauses[x.phraseOf[first]]
		x.addCrossed("conjunct of", c.kind)
		if x.word(own).POS == "SCONJ" {
			x.add("reopened", x.form(own), x.lemma(x.word(c.head).Head))
		}
	}
	x.governor(c)
	x.introduction(c)
	for _, child := range x.children[x.clause.head] {
		x.addCrossed("dependent", x.word(child).Relation)
		if i := x.phraseOf[child]; i >= 0 && i != x.index {
			x.addCrossed("dependent clause", x.relation(child), x.form(x.clauses[i].opener), x.kind(i))
		}
	}
}

// governor describes the word that a clause depends on, which is what calls for a subjunctive.
func (x *extractor) governor(c clause) {
	head, relation := x.word(c.head).Head, x.word(c.head).Relation
	opener := x.form(c.opener)
	if head < 0 {
		return
	}
	x.add("governor", x.lemma(head), relation)
	x.add("governor and opener", x.lemma(head), opener)
	x.addCrossed("governor", x.lemma(head))
	x.addBoth("governor's tag", x.tag(head), relation, opener)
	x.addBoth("governor's class", eventClasses[x.lemma(head)], x.relation(c.head))
	x.add("governor's governor", x.lemma(x.word(head).Head), x.relation(head), relation)
	if i := x.clauseOf[head]; i >= 0 {
		above := x.clauses[i]
		x.addCrossed("clause above", above.kind, relation)
		x.addCrossed("clause above and opener", above.Tense, opener)
		x.add("clause above negated", x.lemma(above.head), strconv.FormatBool(above.negated), relation)
	}
	if x.relation(c.head) == "acl" {
		x.add("antecedent", x.form(x.child(head, "det")), x.tag(x.child(head, "amod")), x.relation(head))
		x.add("antecedent's adjective", x.form(x.child(head, "amod")))
		x.add("antecedent's verb", x.form(x.child(head, "det")), x.lemma(x.word(head).Head))
	}
}

// introduction describes the words before a clause's opener, which stay right even if the parse is wrong.
func (x *extractor) introduction(c clause) {
	start := x.clauseStart(c)
	opener := x.form(c.opener)
	x.addBoth("introduced", x.lemma(start-1), opener)
	x.add("introduced twice", x.lemma(start-2), x.lemma(start-1), opener)
	x.add("opens with", opener, x.form(start+1))
	x.add("introduced and verb", eventClasses[x.lemma(start-1)], opener, x.verb)
	if c.opener < 0 {
		return
	}
	// The nearest two verbs or adjectives may govern the clause.
	found := 0
	for i := start - 1; i >= max(start-maxScan/2, 0) && found < 2; i-- {
		if pos := x.Words[i].POS; pos == "VERB" || pos == "ADJ" {
			x.add("introduced from afar", x.lemmas[i], opener)
			found++
		}
	}
}

// roles approximates the paper's semantic roles by the verb's dependents: subject, objects and adverbials.
func (x *extractor) roles() {
	c := x.clause
	x.addBoth("subject", x.form(c.subject))
	x.addCrossed("subject's tag", x.tag(c.subject), c.Voice, x.form(x.child(c.subject, "det")))
	x.addCrossed("subject and verb", x.form(c.subject), x.verb)
	x.add("subject and opener", x.form(c.subject), x.form(c.opener))
	if c.head != c.Main {
		x.addBoth("predicate", x.lemmas[c.head])
	}
	for _, child := range x.children[c.head] {
		switch relation := x.relation(child); relation {
		case "obj", "xcomp", "compound":
			x.addCrossed("argument", x.verb, relation, x.lemmas[child])
			x.addCrossed("frame", x.verb, relation)
		case "ccomp":
			x.addCrossed("frame", x.verb, relation)
		case "obl":
			x.addCrossed("oblique", x.form(x.child(child, "case")))
			x.addCrossed("oblique noun", x.lemmas[child])
		case "advmod":
			x.addCrossed("adverb", x.forms[child])
		}
	}
}
