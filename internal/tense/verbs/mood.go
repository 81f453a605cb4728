package verbs

import "nmtx/internal/tense/verbs/inflect"

// frenchSlots is in the order of preference for a form that fits several tenses.
var frenchSlots = []struct {
	slots inflect.Slots
	tag   string
}{
	{inflect.Present, frPresent}, {inflect.Imparfait, frImparfait}, {inflect.Futur, frFutur}, {inflect.Conditionnel, frConditionnel},
	{inflect.PasseSimple, frPasseSimple}, {inflect.Subjonctif, frSubjonctif}, {inflect.SubjonctifImparfait, frSubjonctifImparfait},
	{inflect.Imperatif, frImperatif},
}

// rareInPresent lists the past forms of common verbs that are also the present of a rare one: étayer, allier, virer.
var rareInPresent = setOf("étaient allions alliez virent")

// chooseTenses gives each finite French verb that lacks them its mood and tense.
func (a analysis) chooseTenses() {
	narrative := a.isNarrative()
	for i := range a.words {
		w, t := &a.words[i], &a.tokens[i]
		if w.Tag != frFinite {
			continue
		}
		if rareInPresent[t.key] {
			t.slots = inflect.French(t.key)[0].Slots
		}
		slots := t.slots & inflect.Finite
		if person := a.person(i); slots&person != 0 {
			slots &= person
		}
		switch {
		case t.slots&inflect.Imperatif != 0 && a.isCommand(i):
			slots = t.slots & inflect.Imperatif
		case slots&inflect.Subjonctif != 0 && slots&^inflect.Subjonctif != 0 && a.wantsSubjunctive(i):
			slots &= inflect.Subjonctif
		case slots&inflect.PasseSimple != 0 && narrative:
			slots &= inflect.PasseSimple
		}
		w.Tag = frPresent
		for _, tense := range frenchSlots {
			if slots&tense.slots != 0 {
				if w.Tag = tense.tag; !a.trusted && t.listed {
					w.Lemma = t.lemmaIn(slots & tense.slots)
				}
				break
			}
		}
	}
}

// isNarrative reports whether the other verbs suggest that "il finit" is a passé simple.
func (a analysis) isNarrative() bool {
	votes := 0
	for i := range a.words {
		switch slots := a.tokens[i].slots; {
		case !isFinite(&a.words[i]) || slots&inflect.Present != 0 && slots&inflect.PasseSimple != 0:
		case slots&inflect.Present != 0:
			votes--
		case slots&(inflect.PasseSimple|inflect.Imparfait) != 0:
			votes++
		}
	}
	return votes > 0
}

var (
	neverReflexiveCommand = setOf("avoir être pouvoir devoir vouloir savoir")
	beforeInversion       = setOf("peut-être aussi ainsi doute peine encore")
	secondPerson          = setOf("tu te t' toi ton ta tes -toi")
)

// isCommand reports whether verb i, which has the form of an imperative, is one: it has no subject.
func (a analysis) isCommand(i int) bool {
	t := &a.tokens[i]
	if a.tokens.subjectBefore(i) != 0 {
		return false
	}
	start := a.tokens.cliticStart(i)
	if after := a.key(i + 1); isEnclitic(after) {
		switch person := frenchSubjects[after[1:]]; {
		case after == "-ce" || person != 0 && person&(inflect.Nous|inflect.Vous) == 0:
			return false
		case person&t.slots == 0 || t.slots&inflect.Present == 0:
			return true
		}
		return start == i && !a.isQuestion(i) && !neverReflexiveCommand[t.stem] && !beforeInversion[a.key(i-1)]
	}
	if start < i && !isNe(a.key(start)) { // the pronouns of a command follow it, unless it is negative
		return false
	}
	before := start - 1
	for before > start-4 && a.word(before).POS == "ADV" {
		before--
	}
	mark := a.word(before)
	switch {
	case before < 0 || a.key(before) == ":" && t.slots&inflect.Il == 0 || a.key(before) == "!" || a.key(before) == "." || before == 0 && mark.POS == "PUNCT":
		return t.slots&inflect.Il == 0 || !a.isQuestion(i)
	case mark.POS != "PUNCT" && mark.POS != "CCONJ" && mark.POS != "INTJ" && a.key(before) != "plaît" && a.key(before) != "prie":
		return t.slots&(inflect.Present|inflect.Subjonctif) == 0
	}
	return a.commandAfterBreak(i, before)
}

// commandAfterBreak decides for a verb that follows a comma or a conjunction, and so may share an earlier subject.
func (a analysis) commandAfterBreak(i, mark int) bool {
	slots := a.tokens[i].slots
	subordinate := a.words[0].POS == "SCONJ" || a.key(0) == "s'" || a.key(0) == "je" && a.key(mark-1) == "prie"
	afterClause := subordinate && a.words[mark].POS != "CCONJ"
	shared, addressed := false, a.key(len(a.words)-1) == "!" && len(a.words) < 12
	for j := max(0, i-reach); j < min(len(a.words), i+reach); j++ {
		addressed = addressed || secondPerson[a.key(j)]
		switch {
		case j >= i:
		case a.words[j].Tag == frImperatif:
			return slots&inflect.Il == 0 || a.words[mark].POS == "CCONJ" || addressed
		case frenchSubjects[a.key(j)]&slots != 0 && a.key(j+1) != "plaît" && a.key(j+1) != "prie" || a.key(j) == "moi" || a.key(j) == "moi-même":
			shared = true
		}
	}
	return (!shared || afterClause) && (slots&inflect.Il == 0 || addressed)
}

var (
	// subjunctiveLinks take the subjunctive when they stand just before que.
	subjunctiveLinks = setOf("pour afin bien avant sans condition pourvu moins sorte façon manière attendant peur crainte supposer quoi quel quelle quels quelles où qui non")
	// subjunctiveHeads are the lemmas that take it in the clause which they govern.
	subjunctiveHeads = setOf(`falloir vouloir souhaiter désirer aimer adorer préférer exiger demander ordonner proposer suggérer recommander
		permettre accepter refuser empêcher éviter interdire attendre craindre redouter regretter déplorer douter importer convenir
		suffire valoir mériter nécessiter réclamer requérir tolérer apprécier détester étonner réjouir féliciter insister veiller
		préconiser supporter prier plaire
		important essentiel nécessaire indispensable possible impossible normal naturel souhaitable préférable urgent crucial vital
		primordial impératif fondamental capital utile inutile bon juste logique rare étrange bizarre curieux regrettable inacceptable
		inadmissible scandaleux anormal improbable heureux content ravi ravir désolé désoler triste fier surpris surprendre surprenant étonné
		étonnant satisfait satisfaire déçu décevoir opportun mieux dommage temps peur envie besoin honte souhait hâte question`)
	// doubtedHeads take it when they are denied.
	doubtedHeads = setOf("penser croire sûr certain trouver sembler imaginer estimer convaincre convaincu")
)

func isQue(key string) bool { return key == "que" || key == "qu'" }

// wantsSubjunctive reports whether verb i, whose form does not show its mood, stands in a clause that takes the subjunctive.
func (a analysis) wantsSubjunctive(i int) bool {
	joined := a.word(a.tokens.cliticStart(i)-1).POS == "CCONJ"
	inner := 0 // the clauses between the subject and the verb
	for j := i - 1; j >= max(0, i-reach); j-- {
		switch w, key := &a.words[j], a.key(j); {
		case isFinite(w) && joined:
			return w.Tag == frSubjonctif
		case isFinite(w):
			inner++
		case key == "quoique" || key == "quoiqu'":
			return inner == 0
		case !isQue(key) && w.POS != "SCONJ" && key != "qui" && key != "dont" && key != "où":
		case inner > 0:
			inner--
		default:
			return isQue(key) && a.opensSubjunctive(j)
		}
	}
	return false
}

// opensSubjunctive reports whether the que at i is followed by the subjunctive.
func (a analysis) opensSubjunctive(i int) bool {
	switch before := a.key(i - 1); {
	case i == 0:
		return !a.isQuestion(i)
	case before == "ce":
		return a.key(i-2) == "à" && a.words[i].POS == "SCONJ" || a.key(i-3) == "jusqu'" || subjunctiveHeads[a.word(i-3).Lemma] && a.key(i-2) == "à"
	case before == "bien" && (a.key(i-2) == "si" || a.key(i-2) == "aussi" || isVerb(a.word(i-2).POS) && a.word(i-2).Lemma != "être"):
	case before == "fait":
		return a.word(i-1).POS == "NOUN" && a.key(i-2) == "le" && a.word(i-3).POS != "ADP" && a.word(i-3).POS != "VERB"
	case before == "moins":
		return a.key(i-2) == "à"
	case subjunctiveLinks[before]:
		return true
	case a.words[i-1].POS == "CCONJ": // "et que" goes on as the last clause did
		for j := i - 2; j >= max(0, i-reach); j-- {
			if isFinite(&a.words[j]) {
				return a.words[j].Tag == frSubjonctif
			}
		}
		return false
	}
	denied := false
	for j := i - 1; j >= max(0, i-reach/4); j-- {
		switch w := &a.words[j]; {
		case w.POS == "NOUN" && subjunctiveHeads[w.Lemma]:
			return a.word(j-1).POS != "DET" && a.word(j-1).POS != "ADP" || w.Lemma == "souhait"
		case subjunctiveHeads[w.Lemma] && w.POS != "ADV" || w.Lemma == "mieux" && a.word(j-1).Lemma == "valoir":
			return j == i-1 && w.POS == "VERB" || a.word(j-1).POS != "NOUN" && a.words[i].POS == "SCONJ" || a.word(j-1).Lemma == "être" || w.POS == "VERB" && a.words[i-1].POS != "NOUN"
		case doubtedHeads[w.Lemma]:
			return denied || a.key(j-1) == "pas"
		case w.Lemma == "pouvoir":
			return a.key(j-1) == "se"
		case isVerb(w.POS) || w.POS == "NOUN" && a.words[i].POS != "SCONJ":
			return false
		}
		denied = denied || a.key(j) == "pas"
	}
	return false
}
