// Package score measures translations against references: BLEU and chrF as sacreBLEU
// computes them, on a scale of 0 to 100, and METEOR 1.5, on a scale of 0 to 1.
//
// Every metric reduces a line to a few counts, and computes a corpus's score from the sums
// of those counts. The bootstrap therefore resamples counts and never rescores text.
//
// [Against] and [Lines] give a full [Report]. [BLEU] gives that one number.
package score
