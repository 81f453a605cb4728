package verbs

import (
	"strings"

	"nmtx/internal/tense/verbs/perceptron"
)

// The French tags, in the notation of Universal Dependencies.
const (
	TagFinite              = "VerbForm=Fin" // its tense is still to be found
	TagInfinitive          = "VerbForm=Inf"
	TagPastParticiple      = "Tense=Past|VerbForm=Part"
	TagPresentParticiple   = "Tense=Pres|VerbForm=Part"
	TagPresent             = "Mood=Ind|Tense=Pres|VerbForm=Fin"
	TagImparfait           = "Mood=Ind|Tense=Imp|VerbForm=Fin"
	TagPasseSimple         = "Mood=Ind|Tense=Past|VerbForm=Fin"
	TagFutur               = "Mood=Ind|Tense=Fut|VerbForm=Fin"
	TagConditionnel        = "Mood=Cnd|Tense=Pres|VerbForm=Fin"
	TagSubjonctif          = "Mood=Sub|Tense=Pres|VerbForm=Fin"
	TagSubjonctifImparfait = "Mood=Sub|Tense=Imp|VerbForm=Fin"
	TagImperatif           = "Mood=Imp|Tense=Pres|VerbForm=Fin"
)

// Label is one class of the tagger's network: the tags that it predicts together for a word.
type Label struct {
	POS   string
	Tag   string `json:",omitempty"`
	Mood  string `json:",omitempty"`
	Lemma string `json:",omitempty"` // of an auxiliary, so that 's is either is or has

	id           uint64 // a hash of all four
	pos          uint64 // a hash of POS
	kind         uint64 // a hash of POS and Tag, pooled as PooledTag does
	verb, finite bool
}

// sameSpelling pools the English tags that a regular verb does not tell apart, since a treebank often shows
// only one of them.
var sameSpelling = strings.NewReplacer("VBP", "VB", "VBN", "VBD")

// prepared returns the label with the fields that are not stored filled in.
func (l Label) prepared() Label {
	l.id = perceptron.Hash(l.Name())
	l.pos = perceptron.Hash(l.POS)
	l.kind = perceptron.Hash(l.PooledTag())
	l.verb = IsVerb(l.POS)
	l.finite = IsFinite(&Word{Tag: l.Tag, Mood: l.Mood})
	return l
}

// Name joins the stored fields of the label.
func (l Label) Name() string { return strings.Join([]string{l.POS, l.Tag, l.Mood, l.Lemma}, " ") }

// PooledTag returns the part of speech and the tag, but VB for VBP and VBD for VBN, as in sameSpelling.
func (l Label) PooledTag() string { return l.POS + sameSpelling.Replace(l.Tag) }

// IsVerb reports whether a universal part of speech is that of a main verb or an auxiliary.
func IsVerb(pos string) bool { return pos == "VERB" || pos == "AUX" }

// IsFinite reports whether a word's tag and mood are those of a finite verb.
func IsFinite(w *Word) bool {
	switch w.Tag {
	case "VBD", "VBZ", "VBP", "MD":
		return true
	case "VB":
		return w.Mood != ""
	}
	return strings.HasSuffix(w.Tag, TagFinite)
}

// MoodRelative stands in the Mood of the label of a French relative pronoun, which must differ from other pronouns.
const MoodRelative = "Rel"
