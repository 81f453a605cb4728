package text

import "strings"

// rules holds what the Moses-style tokenizer knows about one language.
type rules struct {
	apostrophe apostropheRule
	// wideMarks puts a space before ? ! : ; % and inside guillemets.
	wideMarks bool
	// The lists of abbreviations, written without their period.
	titles        wordSet // stand before a name: Mr. Smith
	beforeNumbers wordSet // are also ordinary words, so count only before a digit: No. 5
	others        wordSet // may end a sentence, so count unless a capital follows: etc.
	// guessAbbreviations takes any word before a period and a lower-case letter for one.
	guessAbbreviations bool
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
	titles: words(`Mr Mrs Ms Mx Messrs Dr Prof Rev Fr St Mt Ft Hon Pres Gov Sen Rep Amb
		Gen Col Maj Capt Lt Sgt Cpl Pvt Adm Cmdr Supt Insp v vs cf Cf viz`),
	beforeNumbers: words(`No no Nos nos Art art Fig fig Figs figs p pp para Para ch Ch sec Sec vol Vol
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec c ca tel Tel ext`),
	others: words(`etc al approx dept Dept Inc Ltd Co Corp Bros Jr Sr Esq Ave Blvd Rd
		ft lb lbs oz hr hrs ibid eds incl misc govt`),
}

var french = &rules{
	apostrophe: endsToken,
	wideMarks:  true,
	titles:     words(`MM Mr Mrs Dr Pr Prof St Ste cf Cf av apr bd vs`),
	beforeNumbers: words(`art Art chap Chap fig Fig vol Vol p pp t no No al tél Tél
		janv févr avr juil sept oct nov déc`),
	others: words(`etc env ex éd coll ibid op cit suiv resp hab max min réf boul Inc Ltd Jr`),
}

var general = &rules{
	titles:             words(`Dr Dra Prof Mr Mrs Ms Sr Sra Srta Sig Dott Hr Fr St`),
	beforeNumbers:      words(`No Nr Art art p pp`),
	guessAbbreviations: true,
}

// clitics are the English endings that keep their apostrophe even when no letter precedes it.
var clitics = words(`s t d m re ve ll`)

// elisions are the French words that keep their apostrophe even when no letter follows it.
var elisions = words(`c d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu aujourd`)

type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
