package review

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// numerals holds the words with which a language writes numbers and times.
type numerals struct {
	// cardinals are the words that numbers are built from, and others the ordinals and approximations.
	cardinals, others map[string]float64
	// and is the word that may stand between two parts of a number.
	and string
	// compounds says that several parts may be written as one word: fünfundsiebzig.
	compounds bool
	// dayParts are the words that tell a time of the morning from one of the evening.
	dayParts map[string]bool
}

// values reads a list of words in the order of their values, which start at 0 and go up by 1. A number in the list
// gives the value of the next word, and from 20 on the values go up by 10. Slashes separate the forms of a word.
func values(list string) map[string]float64 {
	table := map[string]float64{}
	value := 0.0
	for entry := range strings.FieldsSeq(list) {
		if number, err := strconv.ParseFloat(entry, 64); err == nil {
			value = number
			continue
		}
		for form := range strings.SplitSeq(entry, "/") {
			table[form] = value
		}
		if value++; value > 20 {
			value += 9
		}
	}
	return table
}

var numeralsOf = map[string]numerals{
	"en": {
		cardinals: values(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
			fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
			1e3 thousand 1e6 million 1e9 billion 1e12 trillion`),
		others: values(`no a/an/first/once second/twice third fourth fifth sixth seventh eighth ninth tenth`),
		and:    "and", dayParts: token.WordSet(`morning afternoon evening night tonight noon midnight`),
	},
	"fr": {
		cardinals: values(`zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze
			seize 20 vingt/vingts trente quarante cinquante soixante septante huitante nonante cent/cents 1e3 mille
			1e6 million/millions 1e9 milliard/milliards 1e12 billion/billions`),
		others: values(`aucun premier/première deuxième/second/seconde troisième quatrième cinquième sixième septième
			huitième neuvième dixième 15 quinzaine 20 vingtaine trentaine quarantaine cinquantaine soixantaine
			100 centaine`),
		and: "et", dayParts: token.WordSet(`matin midi soir soirée nuit minuit`),
	},
	"pt": {
		cardinals: values(`zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze treze
			catorze/quatorze quinze dezesseis/dezasseis dezessete/dezassete dezoito dezenove/dezanove vinte trinta
			quarenta cinquenta sessenta setenta oitenta noventa cem/cento 200 duzentos/duzentas 300 trezentos/trezentas
			400 quatrocentos/quatrocentas 500 quinhentos/quinhentas 600 seiscentos/seiscentas 700 setecentos/setecentas
			800 oitocentos/oitocentas 900 novecentos/novecentas 1e3 mil 1e6 milhão/milhões
			1e9 bilhão/bilhões/bilião/biliões 1e12 trilhão/trilhões`),
		others: values(`nenhum primeiro/primeira segundo/segunda terceiro/terceira quarto/quarta quinto/quinta
			sexto/sexta sétimo/sétima oitavo/oitava nono/nona décimo/décima`),
		and: "e", dayParts: token.WordSet(`manhã madrugada tarde noite meio`),
	},
	"es": {
		cardinals: values(`cero un/ún/uno/una dos/dós tres/trés cuatro cinco seis/séis siete/sete ocho nueve/nove
			diez/dieci once doce trece catorce quince 20 veinte/veinti treinta cuarenta cincuenta sesenta setenta
			ochenta noventa cien/ciento/cientos/cientas 500 quinientos/quinientas 1e3 mil 1e6 millón/millones
			1e12 billón/billones`),
		and: "y", compounds: true, dayParts: token.WordSet(`mañana madrugada tarde noche mediodía medianoche`),
	},
	"it": {
		cardinals: values(`zero un/uno/una due tre/tré quattro cinque sei sette otto nove dieci undici dodici tredici
			quattordici quindici sedici diciassette diciotto diciannove venti/vent trenta/trent quaranta/quarant
			cinquanta/cinquant sessanta/sessant settanta/settant ottanta/ottant novanta/novant cento 1e3 mille/mila
			1e6 milione/milioni 1e9 miliardo/miliardi`),
		compounds: true, dayParts: token.WordSet(`mattina mattino pomeriggio sera notte mezzogiorno mezzanotte`),
	},
	"de": {
		cardinals: values(`null ein/eine/einen/einem/einer/eins zwei drei vier fünf sechs sieben acht neun zehn elf
			zwölf 16 sechzehn siebzehn 20 zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig hundert
			1e3 tausend 1e6 million/millionen/mio 1e9 milliarde/milliarden/mrd 1e12 billion/billionen`),
		and: "und", compounds: true,
		dayParts: token.WordSet(`morgens vormittags mittags nachmittags abends nachts nachmittag abend mitternacht`),
	},
	"ro": {
		cardinals: values(`zero un/unu/una/o doi/două trei patru cinci șase șapte opt nouă zece unsprezece doisprezece
			treisprezece paisprezece cincisprezece șaisprezece șaptesprezece optsprezece nouăsprezece douăzeci treizeci
			patruzeci cincizeci șaizeci șaptezeci optzeci nouăzeci sută/sute 1e3 mie/mii 1e6 milion/milioane
			1e9 miliard/miliarde`),
		and: "de", dayParts: token.WordSet(`dimineața amiaza seara noaptea nopții`),
	},
}

// parts returns the values of the cardinals that a word in lower case consists of, or nil if it is no number.
func (n numerals) parts(word string) []float64 {
	if value, found := n.cardinals[word]; found {
		return []float64{value}
	}
	const longestPart = 16 // bytes
	for end := min(len(word)-1, longestPart); n.compounds && end > 1; end-- {
		if value, found := n.cardinals[word[:end]]; found {
			if rest := n.parts(strings.TrimPrefix(word[end:], n.and)); rest != nil {
				return append([]float64{value}, rest...)
			}
			return nil
		}
	}
	return nil
}

// A quantity is a number in a text, in digits, in words, or in both: 1.5 million.
type quantity struct {
	token.Span
	// The value is done + group. done sums the completed thousands and millions, and group is the part below them that
	// is being read. last is the value of the last word read.
	done, group, last float64
	// hasWords says that the number is at least partly in words. isScale says that it is a lone word for a power of
	// ten, such as hundred or million.
	hasWords, isScale bool
}

func (q quantity) value() float64 { return math.Round((q.done+q.group)*1000) / 1000 }

// add reads the next part of a number.
func (q *quantity) add(part float64) {
	switch {
	case part >= 1000 && part > q.done:
		q.done, q.group = cmp.Or(q.done+q.group, 1)*part, 0
	case part >= 1000:
		q.done, q.group = q.done+cmp.Or(q.group, 1)*part, 0
	case part == 100:
		q.group = cmp.Or(q.group, 1) * 100
	case part == 20 && q.last == 4: // quatre-vingts
		q.group += 80 - 4
	default:
		q.group += part
	}
	q.last = part
}

// continues reports whether a part belongs to the number, given what stands between the two.
func (q quantity) continues(part float64, between, and string) bool {
	isScale := part == 100 || part >= 1000
	switch strings.TrimSpace(between) {
	case "-":
		return q.hasWords || isScale
	case "", and, "și":
		isSmaller := q.last >= 100 && part < q.last || q.last >= 20 && part < 10 || q.last == 60 && part == 11
		return q.hasWords && isSmaller || isScale && part > q.last && (strings.TrimSpace(between) == "" || and == "de")
	}
	return false
}

// quantities returns the numbers of a text.
func (n numerals) quantities(text string) []quantity {
	var all []quantity
	for at := 0; at < len(text); {
		start := strings.IndexFunc(text[at:], token.InSpacedWord)
		if start < 0 {
			break
		}
		start += at
		if unicode.IsDigit(token.RuneAt(text, start)) {
			digits := cutNumber(text[start:])
			at = len(text) - len(digits.after)
			all = append(all, quantity{Span: token.Span{Start: start, End: at}, group: digits.value()})
			continue
		}
		at = len(text) - len(strings.TrimLeftFunc(text[start:], token.InSpacedWord))
		for i, part := range n.parts(strings.ToLower(text[start:at])) {
			last := len(all) - 1
			isNew := last < 0 || i == 0 && !all[last].continues(part, text[all[last].End:start], n.and)
			if isNew {
				all = append(all, quantity{Span: token.Span{Start: start}})
			}
			q := &all[len(all)-1]
			q.add(part)
			q.End, q.hasWords, q.isScale = at, true, isNew && part >= 100
		}
	}
	return all
}
