package sample

// A class is a set of kinds of noun. It keeps cats from buying houses.
type class uint8

const (
	human class = 1 << iota
	animal
	food
	thing
	large // cannot be carried about

	animate  = human | animal
	anything = animate | food | thing | large
)

type gender int

const (
	masculine gender = iota
	feminine
)

// A noun with no plural forms is used only in the singular, which keeps the vocabulary small.
type noun struct {
	en, fr             string
	gender             gender
	class              class
	enPlural, frPlural string
}

var nouns = []noun{
	{"boy", "garçon", masculine, human, "boys", "garçons"},
	{"girl", "fille", feminine, human, "girls", "filles"},
	{"man", "homme", masculine, human, "men", "hommes"},
	{"woman", "femme", feminine, human, "women", "femmes"},
	{"child", "enfant", masculine, human, "children", "enfants"},
	{"kid", "enfant", masculine, human, "kids", "enfants"},
	{"friend", "ami", masculine, human, "friends", "amis"},
	{"doctor", "médecin", masculine, human, "", ""},
	{"teacher", "professeur", masculine, human, "", ""},
	{"mother", "mère", feminine, human, "", ""},
	{"father", "père", masculine, human, "", ""},
	{"sister", "sœur", feminine, human, "", ""},
	{"brother", "frère", masculine, human, "", ""},
	{"uncle", "oncle", masculine, human, "", ""},
	{"cat", "chat", masculine, animal, "cats", "chats"},
	{"dog", "chien", masculine, animal, "dogs", "chiens"},
	{"bird", "oiseau", masculine, animal, "birds", "oiseaux"},
	{"mouse", "souris", feminine, animal, "mice", "souris"},
	{"horse", "cheval", masculine, animal, "", ""},
	{"cow", "vache", feminine, animal, "", ""},
	{"elephant", "éléphant", masculine, animal, "", ""},
	{"apple", "pomme", feminine, food, "apples", "pommes"},
	{"cake", "gâteau", masculine, food, "cakes", "gâteaux"},
	{"orange", "orange", feminine, food, "", ""},
	{"banana", "banane", feminine, food, "", ""},
	{"fish", "poisson", masculine, food, "", ""},
	{"cheese", "fromage", masculine, food, "", ""},
	{"egg", "œuf", masculine, food, "", ""},
	{"book", "livre", masculine, thing, "books", "livres"},
	{"flower", "fleur", feminine, thing, "flowers", "fleurs"},
	{"key", "clé", feminine, thing, "", ""},
	{"hat", "chapeau", masculine, thing, "", ""},
	{"table", "table", feminine, thing, "", ""},
	{"bicycle", "vélo", masculine, thing, "", ""},
	{"bike", "vélo", masculine, thing, "", ""},
	{"computer", "ordinateur", masculine, thing, "", ""},
	{"house", "maison", feminine, large, "houses", "maisons"},
	{"car", "voiture", feminine, large, "cars", "voitures"},
	{"boat", "bateau", masculine, large, "", ""},
}

// A synonym is a rare stand-in for a singular noun, of the same gender.
type synonym struct{ twin, en, fr string }

var synonyms = [RareWords]synonym{
	{"car", "automobile", "automobile"},
	{"house", "dwelling", "demeure"},
	{"book", "tome", "ouvrage"},
	{"doctor", "physician", "praticien"},
	{"woman", "lady", "dame"},
	{"boy", "lad", "gamin"},
	{"cat", "feline", "félin"},
	{"dog", "hound", "limier"},
}

// An adjective with no plural forms is used only in the singular.
type adjective struct {
	en          string
	describes   class
	fr          [4]string // masculine and feminine, then their plurals
	precedes    bool      // in French it stands before the noun
	beforeVowel string    // the masculine singular before a vowel, if that differs
}

var adjectives = []adjective{
	{"small", anything, [4]string{"petit", "petite", "petits", "petites"}, true, ""},
	{"little", anything, [4]string{"petit", "petite", "petits", "petites"}, true, ""},
	{"large", anything &^ human, [4]string{"grand", "grande", "grands", "grandes"}, true, ""},
	{"big", anything, [4]string{"grand", "grande", "grands", "grandes"}, true, ""},
	{"young", animate, [4]string{"jeune", "jeune", "jeunes", "jeunes"}, true, ""},
	{"old", anything, [4]string{"vieux", "vieille"}, true, "vieil"},
	{"beautiful", anything, [4]string{"beau", "belle"}, true, "bel"},
	{"good", anything, [4]string{"bon", "bonne"}, true, ""},
	{"sad", animate, [4]string{"triste", "triste"}, false, ""},
	{"happy", animate, [4]string{"heureux", "heureuse"}, false, ""},
	{"black", animal | thing | large, [4]string{"noir", "noire"}, false, ""},
	{"white", animal | thing | large, [4]string{"blanc", "blanche"}, false, ""},
	{"red", food | thing | large, [4]string{"rouge", "rouge"}, false, ""},
	{"green", food | thing | large, [4]string{"vert", "verte"}, false, ""},
	{"blue", thing | large, [4]string{"bleu", "bleue"}, false, ""},
}

// idioms are the French phrases that mean something else than their parts, such as
// "boyfriend", "mother-in-law" and "my wife".
var idioms = []string{
	"petit ami", "petits amis", "grand père", "grande mère", "grand oncle", "grand homme",
	"beau père", "belle mère", "beau frère", "belle sœur", "bonne sœur", "bon homme", "bonne femme",
	"ma femme", "mes femmes", "ma fille", "mes filles",
}

// A determiner lacks the French forms of a number in which it is not used.
type determiner struct {
	en          string
	fr          [4]string // as for an adjective
	beforeVowel string    // the singular of either gender before a vowel, if that differs
}

var (
	the = determiner{"the", [4]string{"le", "la", "les", "les"}, ""}
	a   = determiner{"a", [4]string{"un", "une"}, ""}
	my  = determiner{"my", [4]string{"mon", "ma", "mes", "mes"}, "mon"}
	two = determiner{"two", [4]string{2: "deux", 3: "deux"}, ""}
)

type tense int

const (
	present     tense = iota // sees: présent
	past                     // saw: passé composé
	habitual                 // used to see: imparfait
	future                   // will see: futur
	conditional              // would see: conditionnel
	tenses
)

type person int

const (
	firstSingular person = iota
	thirdSingular
	firstPlural
	thirdPlural
	persons
)

// A verb has no English past that is spelled as its present, so the English gives the tense.
type verb struct {
	base, third, past string
	subjects, objects class
	stative           bool // it takes no place and no time
	present           [persons]string
	imperfectStem     string
	futureStem        string
	participle        string
}

var verbs = []verb{
	{"see", "sees", "saw", animate, anything, false,
		[persons]string{"vois", "voit", "voyons", "voient"}, "voy", "verr", "vu"},
	{"find", "finds", "found", animate, anything &^ human, false,
		[persons]string{"trouve", "trouve", "trouvons", "trouvent"}, "trouv", "trouver", "trouvé"},
	{"eat", "eats", "ate", animate, food, false,
		[persons]string{"mange", "mange", "mangeons", "mangent"}, "mange", "manger", "mangé"},
	{"buy", "buys", "bought", human, anything &^ human, false,
		[persons]string{"achète", "achète", "achetons", "achètent"}, "achet", "achèter", "acheté"},
	{"like", "likes", "liked", animate, anything, true,
		[persons]string{"aime", "aime", "aimons", "aiment"}, "aim", "aimer", "aimé"},
	{"want", "wants", "wanted", human, anything &^ human, true,
		[persons]string{"veux", "veut", "voulons", "veulent"}, "voul", "voudr", "voulu"},
}

// inEnglish returns v under another English name.
func (v verb) inEnglish(base, third, past string) verb {
	v.base, v.third, v.past = base, third, past
	return v
}

// be links a noun to an adjective, in the present only.
var be = verb{base: "are", third: "is", present: [persons]string{thirdSingular: "est", thirdPlural: "sont"}}

// A phrase is translated whole.
type phrase struct{ en, fr string }

var pronouns = [persons][]phrase{
	firstSingular: {{"I", "je"}},
	thirdSingular: {{"he", "il"}, {"she", "elle"}},
	firstPlural:   {{"we", "nous"}},
	thirdPlural:   {{"they", "ils"}},
}

var places = []phrase{
	{"in the garden", "dans le jardin"},
	{"in the street", "dans la rue"},
	{"in the park", "dans le parc"},
	{"at the market", "au marché"},
	{"here", "ici"},
}

var times = [tenses][]phrase{
	present:     {{"today", "aujourd'hui"}, {"every day", "chaque jour"}},
	past:        {{"yesterday", "hier"}},
	habitual:    {{"every day", "chaque jour"}, {"every morning", "chaque matin"}},
	future:      {{"tomorrow", "demain"}},
	conditional: {{"today", "aujourd'hui"}, {"tomorrow", "demain"}},
}
