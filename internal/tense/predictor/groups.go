package predictor

// Group is a group of features. All but the last two are those of the paper's section 5.1.
type Group uint64

// The groups.
const (
	TenseGroup Group = iota
	VerbGroup
	OtherVerbsGroup
	PositionGroup
	TagsGroup
	SyntaxGroup
	MarkersGroup
	OrderingGroup
	RolesGroup
	WordsGroup
	ContextGroup
)

var groupNames = []string{
	"english_tense", "verb", "other_verbs", "position", "tags", "syntax",
	"markers", "ordering", "roles", "words", "context",
}

func (g Group) String() string { return groupNames[g] }

// A feature is a number: its group, followed by hashBits bits of a hash of its text.
// Any change to the features or to the hash needs a new version of the stored format.
const hashBits = 36

// GroupOf returns the group of a feature.
func GroupOf(feature uint64) Group { return Group(feature >> hashBits) }
