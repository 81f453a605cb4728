// Package align links the words of sentences to the words of their translations.
//
// It learns from the pairs alone: first IBM Model 1 (Brown et al. 1993), then a hidden Markov model
// (Vogel et al. 1996). Each is trained in both directions at once, and a link counts only as far as
// both believe in it (alignment by agreement; Liang et al. 2006).
//
// Expected counts are summed as integers, so no result depends on the number of threads.
package align
