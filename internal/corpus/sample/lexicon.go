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
	{en: "small", describes: anything, fr: [4]string{"petit", "petite", "petits", "petites"}, precedes: true},
	{en: "little", describes: anything, fr: [4]string{"petit", "petite", "petits", "petites"}, precedes: true},
	{en: "large", describes: anything &^ human, fr: [4]string{"grand", "grande", "grands", "grandes"}, precedes: true},
	{en: "big", describes: anything, fr: [4]string{"grand", "grande", "grands", "grandes"}, precedes: true},
	{en: "young", describes: animate, fr: [4]string{"jeune", "jeune", "jeunes", "jeunes"}, precedes: true},
	{en: "old", describes: anything, fr: [4]string{"vieux", "vieille"}, precedes: true, beforeVowel: "vieil"},
	{en: "beautiful", describes: anything, fr: [4]string{"beau", "belle"}, precedes: true, beforeVowel: "bel"},
	{en: "good", describes: anything, fr: [4]string{"bon", "bonne"}, precedes: true},
	{en: "sad", describes: animate, fr: [4]string{"triste", "triste"}},
	{en: "happy", describes: animate, fr: [4]string{"heureux", "heureuse"}},
	{en: "black", describes: animal | thing | large, fr: [4]string{"noir", "noire"}},
	{en: "white", describes: animal | thing | large, fr: [4]string{"blanc", "blanche"}},
	{en: "red", describes: food | thing | large, fr: [4]string{"rouge", "rouge"}},
	{en: "green", describes: food | thing | large, fr: [4]string{"vert", "verte"}},
	{en: "blue", describes: thing | large, fr: [4]string{"bleu", "bleue"}},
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
	{
		base: "see", third: "sees", past: "saw",
		subjects: animate, objects: anything,
		present:       [persons]string{"vois", "voit", "voyons", "voient"},
		imperfectStem: "voy", futureStem: "verr", participle: "vu",
	},
	{
		base: "find", third: "finds", past: "found",
		subjects: animate, objects: anything &^ human,
		present:       [persons]string{"trouve", "trouve", "trouvons", "trouvent"},
		imperfectStem: "trouv", futureStem: "trouver", participle: "trouvé",
	},
	{
		base: "eat", third: "eats", past: "ate",
		subjects: animate, objects: food,
		present:       [persons]string{"mange", "mange", "mangeons", "mangent"},
		imperfectStem: "mange", futureStem: "manger", participle: "mangé",
	},
	{
		base: "buy", third: "buys", past: "bought",
		subjects: human, objects: anything &^ human,
		present:       [persons]string{"achète", "achète", "achetons", "achètent"},
		imperfectStem: "achet", futureStem: "achèter", participle: "acheté",
	},
	{
		base: "like", third: "likes", past: "liked",
		subjects: animate, objects: anything, stative: true,
		present:       [persons]string{"aime", "aime", "aimons", "aiment"},
		imperfectStem: "aim", futureStem: "aimer", participle: "aimé",
	},
	{
		base: "want", third: "wants", past: "wanted",
		subjects: human, objects: anything &^ human, stative: true,
		present:       [persons]string{"veux", "veut", "voulons", "veulent"},
		imperfectStem: "voul", futureStem: "voudr", participle: "voulu",
	},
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
