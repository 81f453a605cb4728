package protect

// CodeAt returns the end of the placeholder, tag or entity that starts at an offset of a text, or that offset if none
// does. It takes only the codes that a program fills in or interprets, and no address, path or option.
func CodeAt(text string, at int) (end int) {
	s := scanner{line: text, end: len(text)}
	var m mark
	found := false
	switch text[at] {
	case '%', '{', '$':
		m, found = s.variable(at)
	case '&':
		m, found = s.match(entity, at, placeholder)
	case '<':
		m, found = s.match(tag, at, placeholder)
		found = found && !phraseInBrackets.MatchString(m.In(text))
	}
	if !found {
		return at
	}
	return m.End
}
