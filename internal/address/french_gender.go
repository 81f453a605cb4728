package address

import (
	"slices"
	"strings"

	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/token"
)

// These endings and words tell the gender of a noun, or of an adjective before it. A listed word overrules its ending.
var (
	feminineEndings  = strings.Fields("ion té ure ette ance ence ise ie ée ière esse ade ude ine ille elle")
	masculineEndings = strings.Fields("ment eux el age eau isme ier et oir ail eil al at on in ot ou é if ant ent")

	feminineWords = token.WordSet(`
		aide bague banque barbe blague boisson boîte bonne bouche brosse cage carte cause chaise chambre chanson
		chatte cible classe clef clé colère commande compagne conduite copie couleur course cravate danse date
		demande dent dernière dette douleur façon faute faveur femme fenêtre fête fin foi force gomme grand-mère
		grande guitare jambe jolie joue journée jupe lampe langue leçon lettre ligne liste loi main maison maman
		marque mère mémoire méthode montre mort moto musique nièce note nuit page parole part patronne peau peine
		perte petite peur photo phrase pièce place plage poche porte première preuve prochaine raison recherche
		remarque requête retraite réponse réussite robe route saison salle semaine soeur soupe sœur table tante
		tasse tâche tenue tête valeur venue veste viande visite voix vue`)
	masculineWords = token.WordSet(`
		bain boulot bras bus but café calme camion cas champion chat chef chien choix code coeur comité compte
		conseil corps cours côté cœur dessert devoir dictionnaire diplôme discours dîner doigt dos droit film fils
		français frère genre génie goût grand-père groupe jeu job jour journal lait lit livre lycée mari masque
		meilleur message mot moteur musée neveu nez nom numéro papa parapluie parfum passeport pays permis petit
		père pied plan poème poids point portable portefeuille prénom problème professeur profit programme pyjama
		rapport regard repas retour régime rêve rire rôle sac sang secret sens service siège silence site sourire
		soutien sport squelette style stylo succès système temps test téléphone thé tour train traité truc type
		verre vélo vin vol`)
	// eitherGender lists adjectives before a noun that leave the gender to it.
	eitherGender = token.WordSet("propre jeune pauvre véritable")
)

// possessiveBefore returns "ton" or "ta" for word i, or "" if it does not know the word's gender.
func (s *sentence) possessiveBefore(i int) string {
	key := s.key(i)
	if eitherGender[key] && s.word(i+1).POS == "NOUN" {
		if isVowel, _ := inflect.StartsWithVowel(s.key(i + 1)); isVowel {
			return ""
		}
		return s.possessiveBefore(i + 1)
	}
	isVowel, isSure := inflect.StartsWithVowel(key)
	endsIn := func(ending string) bool { return strings.HasSuffix(key, ending) }
	switch {
	case isVowel, masculineWords[key]:
		return "ton"
	case !isSure, strings.Contains(key, "-") && !feminineWords[key]:
		return ""
	case feminineWords[key], slices.ContainsFunc(feminineEndings, endsIn):
		return "ta"
	case slices.ContainsFunc(masculineEndings, endsIn) && !endsIn("son"):
		return "ton"
	}
	return ""
}
