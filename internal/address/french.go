package address

import (
	"strings"

	"nmtx/internal/tense/label"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/token"
)

// analyseFrench tags a French sentence. A program without the tagger gets the bare words, and so misses some
// imperatives and rewrites nothing.
func analyseFrench(tokens []string) []verbs.Word {
	if label.FrenchTagger == nil {
		return verbs.Split("fr", tokens)
	}
	return label.FrenchTagger().Tag(tokens).Words
}

var (
	// possessivePronouns lists the forms of "le tien". Most of them are also forms of "tenir".
	possessivePronouns = token.WordSet("tien tienne tiens tiennes")
	articles           = token.WordSet("le la les du des au aux")
	// clitics lists the words that can stand between a subject and its verb.
	clitics  = token.WordSet("ne n' me m' te t' se s' nous vous le la les l' lui leur y en")
	subjects = token.WordSet("je j' tu il elle on ils elles c' ce ça cela qui")
)

// markFrench adds the verbs of the second person to the table's pronouns and possessives.
func markFrench(s *sentence, i int, listed Form) Form {
	if possessivePronouns[s.keys[i]] && !s.isPossessivePronoun(i) {
		listed = None
	}
	if listed != None {
		return listed
	}
	w, slots := s.words[i], s.slots(i)
	isFinite := verbs.IsFinite(&w)
	switch {
	case slots&inflect.Vous != 0 && slots&^inflect.Vous == 0 && (isFinite || inflect.French(s.keys[i]) != nil):
		return Formal
	case slots&inflect.Vous&inflect.Imperatif != 0 && startsSentence(s, i) && s.mayFollowImperative(i+1):
		return Formal // the tagger may have taken it for a name or a participle
	case !isFinite:
		return None
	case slots&inflect.Vous != 0: // "faites" and "dites" are participles too
		return Formal
	case w.Tag == verbs.TagImperatif && slots&inflect.Tu != 0 && s.key(i-1) != "se" && s.key(i-1) != "s'":
		return Informal
	case slots&inflect.Tu != 0 && slots&inflect.Finite&^inflect.Tu == 0 && s.subjectOf(i) == "vous":
		return Informal
	}
	return None
}

// mayFollowImperative reports whether word i is one that often follows an imperative, and seldom a name.
func (s *sentence) mayFollowImperative(i int) bool { return s.word(i).POS == "DET" || s.key(i) == "à" }

// isPossessivePronoun tells "le tien" and "les tiens" from "je les tiens".
func (s *sentence) isPossessivePronoun(i int) bool {
	return s.keys[i] == "tien" || articles[s.key(i-1)] && !subjects[s.subjectOf(i)] && !isNe(s.key(i-2))
}

func isNe(key string) bool { return key == "ne" || key == "n'" }

// readings returns the verbs that word i can be a form of. It guesses at a verb that the tables lack.
func (s *sentence) readings(i int) []inflect.Reading {
	key := s.key(i)
	if listed := inflect.French(key); listed != nil || key == "" {
		return listed
	}
	if rest, ok := strings.CutPrefix(key, "e"); ok && key != s.words[i].Form { // a capital often lacks its accent
		for _, accented := range []string{"é" + rest, "ê" + rest} {
			if listed := inflect.French(accented); listed != nil {
				return listed
			}
		}
	}
	if stem, ending, slots := inflect.Guess(key); slots != 0 {
		return []inflect.Reading{{Lemma: stem + ending, Slots: slots}}
	}
	return nil
}

// slots returns the places that word i can have in a conjugation.
func (s *sentence) slots(i int) (all inflect.Slots) {
	for _, r := range s.readings(i) {
		all |= r.Slots
	}
	return all
}

// mostClitics is the longest run of clitics, as in "vous ne vous y en".
const mostClitics = 5

// subjectOf returns the pronoun that stands where the subject of verb i would, or the word that is there instead.
func (s *sentence) subjectOf(i int) string {
	start := i
	for start > i-mostClitics && clitics[s.key(start-1)] {
		start--
	}
	if first := s.key(start); start < i && !subjects[s.key(start-1)] && (first == "vous" || first == "nous") {
		return first
	}
	return s.key(start - 1)
}

// verbAfter returns the index of the first word after the pronoun at i that is no clitic.
func (s *sentence) verbAfter(i int) int {
	verb := i + 1
	for verb < i+mostClitics && clitics[s.key(verb)] {
		verb++
	}
	return verb
}
