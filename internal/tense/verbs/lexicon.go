package verbs

// Lexicon holds what the treebank says of each word, by its Key. The JSON names are short because they are stored.
type Lexicon map[string]*Entry

// Entry sums up the uses of one word in the treebank.
type Entry struct {
	Class  uint32       `json:"c,omitempty"` // a hash of the set of its tags
	Top    uint8        `json:"t,omitempty"` // the index of its commonest label
	Seen   uint8        `json:"n,omitempty"` // from NeverSeen to SeenOften
	Flags  uint8        `json:"f,omitempty"`
	Lemmas []LabelLemma `json:"l,omitempty"` // only the lemmas that differ from the key
}

// LabelLemma is the lemma that a word has under one label, which is an index in Header.Labels.
type LabelLemma struct {
	Label uint8  `json:"t"`
	Lemma string `json:"l"`
}

// The flags of an entry.
const (
	VerbForm  = 1 << iota // the word has been tagged as a verb
	VerbLemma             // it is the lemma of a verb
	NounLemma             // it is the lemma of a noun
)

// How often the treebank has a word.
const (
	NeverSeen     = iota
	SeenRarely    // once or twice
	SeenSometimes // under ten times
	SeenOften
)

// unseen is the entry of every word that the lexicon lacks.
var unseen Entry

func (l Lexicon) find(key string) *Entry {
	if e := l[key]; e != nil {
		return e
	}
	return &unseen
}

// flags looks up stem+ending without building it.
func (l Lexicon) flags(stem, ending string) uint8 {
	var buffer [40]byte
	if len(stem)+len(ending) > len(buffer) {
		return 0
	}
	key := append(buffer[:0], stem...)
	key = append(key, ending...)
	if e := l[string(key)]; e != nil {
		return e.Flags
	}
	return 0
}
