package token

import "strings"

// rules holds what the Moses-style tokenizer knows about one language.
type rules struct {
	apostrophe apostropheRule
	// spacedPunctuation puts a space before ? ! : ; % and inside guillemets, as French does.
	spacedPunctuation bool
	// The three sets hold abbreviations, written without their period.
	titles        wordSet // these stand before a name: Mr. Smith
	beforeNumbers wordSet // these are also ordinary words, so they count only before a digit: No. 5
	others        wordSet // these may end a sentence, so they count unless a capital follows: etc.
	// guessAbbreviations treats any word as an abbreviation if a lower-case letter follows its period.
	guessAbbreviations bool

	// The remaining fields affect only detokenizing.

	// endings are the suffixes that attach to a word in brackets or after a middle dot: word(s), ami·e.
	endings wordSet
	// numberEndings says that an apostrophe joins a number to its ending: 1962'den.
	numberEndings bool
}

// An apostropheRule says where an apostrophe between two letters goes.
type apostropheRule int

const (
	staysInWord apostropheRule = iota // geht's
	startsToken                       // don 't
	endsToken                         // l' eau
)

var english = &rules{
	apostrophe: startsToken,
	endings:    WordSet(`s es`),
	titles: WordSet(`Mr Mrs Ms Mx Messrs Dr Prof Rev Fr St Mt Ft Hon Pres Gov Sen Rep Amb
		Gen Col Maj Capt Lt Sgt Cpl Pvt Adm Cmdr Supt Insp v vs cf Cf viz`),
	beforeNumbers: WordSet(`No no Nos nos Art art Fig fig Figs figs p pp para Para ch Ch sec Sec vol Vol
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec c ca tel Tel ext`),
	others: WordSet(`etc al approx dept Dept Inc Ltd Co Corp Bros Jr Sr Esq Ave Blvd Rd
		ft lb lbs oz hr hrs ibid eds incl misc govt`),
}

var french = &rules{
	apostrophe:        endsToken,
	spacedPunctuation: true,
	endings: WordSet(`s es x e e-s ne nes le les se ses te tes ve ves ère ères
		euse euses rice rices trice trices ice ices`),
	titles: WordSet(`MM Mr Mrs Dr Pr Prof St Ste cf Cf av apr bd vs`),
	beforeNumbers: WordSet(`art Art chap Chap fig Fig vol Vol p pp t no No al tél Tél
		janv févr avr juil sept oct nov déc`),
	others: WordSet(`etc env ex éd coll ibid op cit suiv resp hab max min réf boul Inc Ltd Jr`),
}

var general = &rules{
	titles:             WordSet(`Dr Dra Prof Mr Mrs Ms Sr Sra Srta Sig Dott Hr Fr St`),
	beforeNumbers:      WordSet(`No Nr Art art p pp`),
	guessAbbreviations: true,
	endings:            WordSet(`s es in innen`),
}

// withNumberEndings is general, for Turkish and the other languages that put an apostrophe before a number's ending.
var withNumberEndings = func() *rules {
	r := *general
	r.numberEndings = true
	return &r
}()

// clitics are the English endings that keep their apostrophe even when no letter precedes it.
var clitics = WordSet(`s t d m re ve ll`)

// elisions are the French words that keep their apostrophe even when no letter follows it.
var elisions = WordSet(`c d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu aujourd`)

type wordSet = map[string]bool

// WordSet returns the set of the words in a list, which white space separates.
func WordSet(list string) map[string]bool {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
