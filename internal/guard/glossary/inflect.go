package glossary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/language"
	"nmtx/internal/token"
)

// A morphology holds the regular endings of one language.
type morphology struct {
	rules []rule
	// links holds the prepositions and articles that end the part of a term which agrees with its noun.
	links map[string]bool
	// headLast says that only the last word of that part takes the plural.
	headLast bool
	// guessesPlurals says that the ending of a word does not tell which of its possible plurals is right.
	guessesPlurals bool
}

// A rule gives the endings that may replace an ending of a word's dictionary form.
type rule struct {
	ending string
	// plurals has the commonest first. others holds feminine forms, cases, and the usual forms of verbs.
	plurals, others []string
}

// rulesOf reads rules of the form "ending:plural,plural/other,other". The first rule that has a word's ending and
// a plural makes the word's plural, so special endings come before general ones.
func rulesOf(list string) (rules []rule) {
	split := func(forms string) []string {
		if forms == "" {
			return nil
		}
		return strings.Split(forms, ",")
	}
	for text := range strings.FieldsSeq(list) {
		ending, forms, _ := strings.Cut(text, ":")
		plurals, others, _ := strings.Cut(forms, "/")
		rules = append(rules, rule{ending, split(plurals), split(others)})
	}
	return rules
}

var morphologies = map[string]*morphology{
	"en": {headLast: true, links: token.WordSet("of for in on to"), rules: rulesOf(`
		child:children person:people woman:women mouse:mice foot:feet tooth:teeth ysis:yses
		ay:ays ey:eys oy:oys uy:uys y:ies/ied s:ses x:xes z:zes ch:ches sh:shes
		:s/ed,ing o:oes f:ves fe:ves man:men ex:ices ix:ices um:a e:/ed,ing`)},
	"fr": {links: token.WordSet("de d du des à au aux en par pour sans sur non"), rules: rulesOf(`
		s:s/se,ses,sse,sses,e,es x:x/se,ses z:z eau:eaux/elle,elles,el eu:eux al:aux :s/e,es ou:oux ail:aux
		l:/lle,lles n:/nne,nnes t:/tte,ttes et:/ète,ètes f:/ve,ves c:/que,ques,che,ches teur:/trice,trices
		eur:/euse,euses er:/ère,ères,e,es,ez,ons,eons,ent,é,ée,és,ées,ant,ait,aient,era,erez,eront
		ir:/i,ie,is,ies,it,issez,issons,issent,issant,ira`)},
	"pt": {links: token.WordSet("de do da dos das em no na a ao à para por com sem não"), rules: rulesOf(`
		ão:ões,ães,ãos/ã,ãs ês:eses/esa,esas s:s,ses x:x vel:veis el:éis ol:óis ail:ails il:is,eis l:is m:ns
		r:res/ra,ras z:zes :s o:/a,as
		ar:/o,a,e,am,em,amos,ou,aram,ado,ada,ados,adas,ando,ará,arão car:/que,quem gar:/gue,guem
		er:/o,e,a,em,am,emos,eu,ido,ida,idos,idas,endo,erá ir:/o,e,a,i,em,am,imos,iu,ido,ida,idos,idas,indo,irá`)},
	"es": {links: token.WordSet("de del a al en para por con sin no"), rules: rulesOf(`
		ón:ones/ona,onas án:anes/ana,anas ín:ines és:eses/esa,esas s:s,ses x:x z:ces agen:ágenes igen:ígenes
		d:des j:jes l:les n:nes r:res/ra,ras y:yes :s o:/a,as
		ar:/o,a,e,an,en,as,amos,ó,aron,ado,ada,ados,adas,ando,ará,arán car:/que,quen gar:/gue,guen zar:/ce,cen
		er:/o,e,a,en,an,emos,ió,ido,ida,idos,idas,iendo,erá ir:/o,e,a,en,an,imos,ió,ido,ida,idos,idas,iendo,irá`)},
	"it": {links: token.WordSet("di del della dell dei delle da a al in per con senza non"), rules: rulesOf(`
		ico:ici co:chi,ci go:ghi,gi io:i ca:che ga:ghe cia:ce,cie gia:ge,gie ema:emi mma:mmi o:i/a,e e:i a:e,i
		co:/che go:/ghe tore:/trice,trici are:/o,a,i,ano,iamo,ate,ato,ata,ati,ando
		ere:/o,e,i,ono,uto,uta,uti,ute,endo ire:/o,e,i,ono,isce,isci,ito,ita,iti,ite,endo`)},
	"de": {headLast: true, guessesPlurals: true, rules: rulesOf(`
		:e,en,n,er,s,nen,se/es,em,ern,ns,ses,sen um:en o:en a:en e:/er,es,em en:/e,t,st,et,te,ten,end`)},
	"nl": {headLast: true, guessesPlurals: true, rules: rulesOf(`
		:s,en,eren/e heid:heden f:ven s:zen,ssen k:kken l:llen m:mmen n:nnen p:ppen t:tten en:/t,de,te,end`)},
}

// A word of a language without a morphology counts as a form of another that is at least minStem letters long, if it
// loses at most maxDropped of its letters and adds at most maxAdded.
const minStem, maxDropped, maxAdded = 4, 2, 4

// isFormOf reports whether a word is lemma or an inflected form of it. Both are in lower case. m may be nil.
func (m *morphology) isFormOf(word, lemma string) bool {
	if word == lemma {
		return true
	}
	if m == nil {
		w, l := []rune(word), []rune(lemma)
		stem := 0
		for stem < min(len(w), len(l)) && w[stem] == l[stem] {
			stem++
		}
		return stem >= minStem && len(l)-stem <= maxDropped && len(w)-stem <= maxAdded
	}
	if m.links[lemma] || utf8.RuneCountInString(lemma) < minInflected {
		return false
	}
	if m.guessesPlurals {
		word, lemma = withoutUmlauts.Replace(word), withoutUmlauts.Replace(lemma)
	}
	return word == lemma || slices.ContainsFunc(m.rules, func(r rule) bool {
		stem, applies := strings.CutSuffix(lemma, r.ending)
		ending, shares := strings.CutPrefix(word, stem)
		return applies && shares && (slices.Contains(r.plurals, ending) || slices.Contains(r.others, ending))
	})
}

// minInflected is the length of the shortest word that is inflected. It keeps "is" and "us" from being plurals.
const minInflected = 3

var withoutUmlauts = strings.NewReplacer("ä", "a", "ö", "o", "ü", "u")

// notPlurals holds English words that only look like the plural of another.
var notPlurals = token.WordSet("news means does goes yes its his hers ours yours theirs besides sometimes")

// singularsOf returns the words of which a word in lower case may be the plural. m may be nil.
func (m *morphology) singularsOf(word string) (singulars []string) {
	if m == nil || notPlurals[word] {
		return nil
	}
	for _, r := range m.rules {
		for _, plural := range r.plurals {
			stem, found := strings.CutSuffix(word, plural)
			if !found {
				continue
			}
			singular := stem + r.ending
			if singular != word && utf8.RuneCountInString(singular) >= minInflected &&
				!slices.Contains(singulars, singular) {
				singulars = append(singulars, singular)
			}
		}
	}
	return singulars
}

// plural returns the plural of a term, or the term itself if the rules cannot tell it. m may be nil.
func (m *morphology) plural(term string) string {
	if m == nil || m.guessesPlurals {
		return term
	}
	words := strings.Split(term, " ")
	end := slices.IndexFunc(words, func(word string) bool {
		first, _, _ := strings.Cut(strings.ReplaceAll(word, "’", "'"), "'")
		return m.links[first]
	})
	if end < 0 {
		end = len(words)
	}
	for i, word := range words[:end] {
		// A name, an abbreviation or a compound with a hyphen stays.
		isPlain := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
		isPlain = isPlain || i == 0 && word == token.Capitalize(strings.ToLower(word))
		if isPlain && utf8.RuneCountInString(word) >= minInflected && (!m.headLast || i == end-1) {
			words[i] = m.pluralOfWord(word)
		}
	}
	return strings.Join(words, " ")
}

func (m *morphology) pluralOfWord(word string) string {
	for _, r := range m.rules {
		if stem, applies := strings.CutSuffix(word, r.ending); applies && r.plurals != nil {
			return stem + r.plurals[0]
		}
	}
	return word
}

// For returns the glossary as it works between two languages: it finds the plurals of its terms, and knows the
// inflected forms of their translations. A glossary that has languages already keeps them, and nil stays nil.
func (g *Glossary) For(sourceLang, targetLang string) *Glossary {
	if g == nil || g.hasLanguages {
		return g
	}
	bound := *g
	bound.hasLanguages = true
	bound.source, bound.target = morphologies[language.Primary(sourceLang)], morphologies[language.Primary(targetLang)]
	return &bound
}

// InflectedBytes returns the length of the start of a text that is some form of the term's translation, word by word,
// or 0 if it starts with none.
func (m Match) InflectedBytes(text string) int {
	if m.lemma == "" || !strings.EqualFold(string(token.RuneAt(text, 0)), string(token.RuneAt(m.lemma, 0))) &&
		token.RuneAt(text, 0) < utf8.RuneSelf {
		return 0
	}
	wanted := atoms(m.lemma)
	written := atoms(text[:min(len(text), 2*len(m.lemma)+4*utf8.UTFMax*len(wanted))])
	if len(written) < len(wanted) || written[0].Start > 0 {
		return 0
	}
	for i, atom := range wanted {
		if !m.morphology.isFormOf(fold(written[i].In(text)), fold(atom.In(m.lemma))) {
			return 0
		}
	}
	return written[len(wanted)-1].End
}
