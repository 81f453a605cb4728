package address

import (
	"slices"
	"strings"

	"nmtx/internal/token"
)

// These endings and words tell the gender of a noun, or of an adjective before it. A listed word overrules its ending.
var (
	feminineEndings  = strings.Fields("ion té ure ette ance ence ise ie ée ière esse ade ude ine ille elle")
	masculineEndings = strings.Fields("ment eux el age eau isme ier et oir ail eil al at on in ot ou é if ant ent")

	feminineWords = token.WordSet(`aide bague banque barbe blague boisson boîte bonne bouche cage carte cause chaise chambre
		chanson classe clé clef commande conduite copie course cravate date demande dent dernière dette douleur façon faute
		faveur femme fenêtre fête fin foi force grand-mère grande jambe jolie journée jupe lampe langue leçon lettre ligne
		liste loi main maison maman marque mère méthode montre mort moto musique nièce note page part parole peau peine
		perte petite peur photo pièce place plage poche porte première preuve prochaine raison recherche remarque réponse
		requête réussite robe route salle semaine sœur soeur table tâche tante tasse tête valeur veste viande visite voix vue
		brosse chatte cible colère compagne couleur danse gomme guitare joue mémoire nuit patronne phrase retraite saison
		soupe tenue venue`)
	masculineWords = token.WordSet(`bain boulot bras bus but café chat chef chien choix cœur coeur comité compte conseil corps
		côté cours devoir discours doigt dos fils français frère génie grand-père job jeu journal lit livre mari
		message mot musée nez neveu nom numéro papa parapluie passeport pays père petit pied plan point portefeuille
		problème professeur rapport regard repas rêve rôle sac sang secret sens silence site soutien sourire style succès
		système téléphone temps thé train traité tour verre vélo vin vol lycée squelette
		calme camion champion cas code dessert dictionnaire dîner diplôme droit film genre goût groupe jour lait masque
		meilleur moteur parfum permis poème poids portable prénom profit programme pyjama régime retour rire service
		siège sport stylo test truc type`)
	// eitherGender lists adjectives before a noun that leave the gender to it.
	eitherGender = token.WordSet("propre jeune pauvre véritable")
)

// possessiveBefore returns "ton" or "ta" for word i, or "" if it does not know the word's gender.
func (s *sentence) possessiveBefore(i int) string {
	key := s.key(i)
	if eitherGender[key] && s.word(i+1).POS == "NOUN" {
		if isVowel, _ := startsWithVowel(s.key(i + 1)); isVowel {
			return ""
		}
		return s.possessiveBefore(i + 1)
	}
	isVowel, isSure := startsWithVowel(key)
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
