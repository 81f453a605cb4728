package verbs

var (
	// subjunctiveLinks lists the words that, just before que, make a conjunction that takes the subjunctive.
	subjunctiveLinks = setOf(`pour afin bien avant sans condition pourvu moins sorte façon manière attendant
		peur crainte supposer quoi quel quelle quels quelles où qui non`)
	// subjunctiveHeads lists the lemmas that take the subjunctive in the clause which they govern.
	subjunctiveHeads = setOf(`falloir vouloir souhaiter désirer aimer adorer préférer exiger demander
		ordonner proposer suggérer recommander permettre accepter refuser empêcher éviter interdire attendre
		craindre redouter regretter déplorer douter importer convenir suffire valoir mériter nécessiter
		réclamer requérir tolérer apprécier détester étonner réjouir féliciter insister veiller préconiser
		supporter prier plaire important essentiel nécessaire indispensable possible impossible normal naturel
		souhaitable préférable urgent crucial vital primordial impératif fondamental capital utile inutile bon
		juste logique rare étrange bizarre curieux regrettable inacceptable inadmissible scandaleux anormal
		improbable heureux content ravi ravir désolé désoler triste fier surpris surprendre surprenant étonné
		étonnant satisfait satisfaire déçu décevoir opportun mieux dommage temps peur envie besoin honte
		souhait hâte question`)
	// doubtedHeads lists the lemmas that take the subjunctive when they are negated.
	doubtedHeads = setOf("penser croire sûr certain trouver sembler imaginer estimer convaincre convaincu")
)

func isQue(key string) bool { return key == "que" || key == "qu'" }

// wantsSubjunctive reports whether verb i, whose form does not show its mood, stands in a clause that takes
// the subjunctive.
func (a analysis) wantsSubjunctive(i int) bool {
	joined := a.word(a.infos.cliticStart(i)-1).POS == "CCONJ"
	inner := 0 // the clauses between the subject and the verb
	for j := i - 1; j >= max(0, i-maxScan); j-- {
		switch w, key := &a.words[j], a.key(j); {
		case IsFinite(w) && joined:
			return w.Tag == TagSubjonctif
		case IsFinite(w):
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
		afterA := a.key(i-2) == "à" // "veiller à ce que"
		return a.key(i-3) == "jusqu'" || afterA && (a.words[i].POS == "SCONJ" || subjunctiveHeads[a.word(i-3).Lemma])
	case before == "bien" && a.isAdverbBien(i-1):
		return a.governorWantsSubjunctive(i)
	case before == "fait": // "le fait que", unless it is an object
		isObject := a.word(i-3).POS == "ADP" || a.word(i-3).POS == "VERB"
		return a.word(i-1).POS == "NOUN" && a.key(i-2) == "le" && !isObject
	case before == "moins":
		return a.key(i-2) == "à"
	case subjunctiveLinks[before]:
		return true
	case a.words[i-1].POS == "CCONJ": // "et que" goes on as the last clause did
		for j := i - 2; j >= max(0, i-maxScan); j-- {
			if IsFinite(&a.words[j]) {
				return a.words[j].Tag == TagSubjonctif
			}
		}
		return false
	}
	return a.governorWantsSubjunctive(i)
}

// isAdverbBien reports whether the "bien" at i is an adverb, as in "si bien que" and "je sais bien que", and not part
// of the conjunction "bien que".
func (a analysis) isAdverbBien(i int) bool {
	before := a.word(i - 1)
	return a.key(i-1) == "si" || a.key(i-1) == "aussi" || IsVerb(before.POS) && before.Lemma != "être"
}

// governorWantsSubjunctive looks back from the que at i for the word that governs its clause, and reports
// whether that word takes the subjunctive.
func (a analysis) governorWantsSubjunctive(i int) bool {
	conjunction := a.words[i].POS == "SCONJ" // and not a relative pronoun
	denied := false
	for j := i - 1; j >= max(0, i-maxScan/4); j-- {
		w, before := &a.words[j], a.word(j-1)
		switch {
		case w.POS == "NOUN" && subjunctiveHeads[w.Lemma]: // "il est temps que", but not "le temps que"
			return before.POS != "DET" && before.POS != "ADP" || w.Lemma == "souhait"
		case subjunctiveHeads[w.Lemma] && w.POS != "ADV", w.Lemma == "mieux" && before.Lemma == "valoir":
			verbGoverns := w.POS == "VERB" && (j == i-1 || a.words[i-1].POS != "NOUN")
			return verbGoverns || conjunction && before.POS != "NOUN" || before.Lemma == "être"
		case doubtedHeads[w.Lemma]:
			return denied || a.key(j-1) == "pas"
		case w.Lemma == "pouvoir":
			return a.key(j-1) == "se"
		case IsVerb(w.POS) || w.POS == "NOUN" && !conjunction:
			return false
		}
		denied = denied || a.key(j) == "pas"
	}
	return false
}
