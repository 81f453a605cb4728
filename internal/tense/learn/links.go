package learn

import (
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/models/align"
)

// pairByLinks gives each English phrase the French phrase that it is most strongly linked to, or the first of several
// equally strong. A link counts once, and once more for each end that is a main verb. One link is enough, and tense
// and voice are ignored, so that the pairs are no easier to predict than the corpus is.
func pairByLinks(english, french verbs.Sentence, links []align.Link) verbpair.Pair {
	targets := map[int][]int{} // the French tokens that each English token is linked to
	for _, link := range links {
		targets[int(link.Source)] = append(targets[int(link.Source)], int(link.Target))
	}
	owners := map[int][]int{} // the French phrases of each token
	for j, phrase := range french.Phrases {
		for _, token := range verbpair.Tokens(french, phrase) {
			owners[token] = append(owners[token], j)
		}
	}
	p := verbpair.Pair{English: english, French: french, Partners: make([]int, len(english.Phrases))}
	for i, phrase := range english.Phrases {
		strength := map[int]int{} // by French phrase
		best := verbpair.None
		for _, source := range verbpair.Tokens(english, phrase) {
			fromMain := source == english.Words[phrase.Main].Token
			for _, target := range targets[source] {
				for _, j := range owners[target] {
					toMain := target == french.Words[french.Phrases[j].Main].Token
					strength[j] += 1 + countIf(fromMain) + countIf(toMain)
					if strength[j] > strength[best] || strength[j] == strength[best] && j < best {
						best = j
					}
				}
			}
		}
		p.Partners[i] = best
	}
	return p
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
