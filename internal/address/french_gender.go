package address

import (
	"slices"
	"strings"

	"nmtx/internal/token"
)

// These endings and words tell the gender of a noun, or of an adjective before it. A listed word overrules its ending.
var (
	feminineEndings  = strings.Fields("tion sion ité té ure ette ance ence ise ie ée ière esse ade ude ine ille elle")
	masculineEndings = strings.Fields("ment age eau isme ier et oir ail eil al at on in ot ou é i if ant ent")

	feminineWords = token.WordSet(`aide bague banque barbe blague boisson boîte bonne bouche cage carte cause chaise chambre
		chanson classe clé clef commande conduite copie course cravate date demande dent dernière dette douleur façon faute
		faveur femme fenêtre fête fin foi force grand-mère grande jambe jolie journée jupe lampe langue leçon lettre ligne
		liste loi main maison maman marque mère méthode montre mort moto musique nièce note page part parole peau peine
		perte petite peur photo pièce place plage poche porte première preuve prochaine raison recherche remarque réponse
		requête réussite robe route salle semaine sœur soeur table tâche tante tasse tête valeur veste viande visite voix vue`)
	masculineWords = token.WordSet(`bain boulot bras bus but café chat chef chien choix cœur coeur comité compte conseil corps
		côté cours devoir discours doigt dos fils français frère génie grand-père job jeu journal lit livre mari
		message mot musée nez neveu nom numéro papa parapluie passeport pays père petit pied plan point portefeuille
		problème professeur rapport regard repas rêve rôle sac sang secret sens silence site soutien sourire style succès
		système téléphone temps thé train traité tour verre vélo vin vol lycée squelette`)
)

// possessiveBefore returns "ton" or "ta" for word i, or "" if it does not know the word's gender.
func (s *sentence) possessiveBefore(i int) string {
	key := s.key(i)
	isVowel, isSure := startsWithVowel(key)
	endsIn := func(ending string) bool { return strings.HasSuffix(key, ending) }
	switch {
	case isVowel, masculineWords[key]:
		return "ton"
	case !isSure, strings.Contains(key, "-") && !feminineWords[key]:
		return ""
	case feminineWords[key], slices.ContainsFunc(feminineEndings, endsIn):
		return "ta"
	case slices.ContainsFunc(masculineEndings, endsIn) && !endsIn("son") && !endsIn("xion"):
		return "ton"
	}
	return ""
}
