package fused

import (
	"slices"

	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// The inputs of BeamStep. Its outputs are the first eight of these for the next step, and then whether any
// hypothesis is still live. Each sentence has a slot for each hypothesis, and each live one has a row.
const (
	beamScores        = iota // [sentences, slots]: log-probabilities
	beamRowOfSlot            // [sentences, slots]; -1 where the slot is not live
	beamHistory              // [sentences·slots, steps]: the tokens
	beamAttended             // [sentences·slots, steps]: the source position that each token is linked to
	beamBestEnded            // [sentences, 1]: the best log-probability per token of an ended hypothesis
	beamTokens               // [rows, width]: each row's likeliest next tokens; as an output, [rows]: the chosen ones
	beamSentenceOfRow        // [rows]
	beamParentRow            // [rows]: the row of the previous step that each continues
	beamLogProbs             // [rows, width]: of those likeliest tokens, the best first
	beamStepNumber           // from 0
	beamLimits               // [sentences, 1]: the most steps
	beamMargin               // how far a hypothesis may fall behind the best of its sentence
	beamLengths              // [sentences, 1]: the number of source tokens, without those that the model adds
	beamLinks                // [rows, places]: the attention weights that link the next token to the source
	beamReadLinks            // optional, like beamLinks: weights that link the token that has just been read
	beamPreviousLinks        // with beamReadLinks: beamLinks of the previous step
	beamInputs

	beamAnyLive = beamParentRow + 1
)

var beamStepKind = kind{
	inputs: beamInputs,
	outputs: []onnx.Type{
		onnx.Float, onnx.Int64, onnx.Int64, onnx.Int64, onnx.Float, onnx.Int64, onnx.Int64, onnx.Int64, onnx.Bool,
	},
	build: func(n *node) operator { return beamStep{frame: attribute[int](n, "frame")} },
}

// beamStep keeps the likeliest continuations of each sentence's hypotheses.
type beamStep struct {
	// frame counts the tokens that the model puts before each sentence, such as T5's task prefix. They have attention
	// weights, but are never linked to.
	frame int
}

// continuation is a hypothesis of the next step.
type continuation struct {
	score float32
	token int64
	slot  int // of its parent, within the sentence
}

// beamScratch is the memory that the steps reuse.
type beamScratch struct {
	best             []continuation
	links, readLinks []int64
	live             [3][]int64 // the outputs that have an element for each row
}

func isText(token int64) bool { return token > int64(vocab.End) || token == int64(vocab.Unknown) }

func (b beamStep) compute(c *call) {
	scores, logProbs := c.matrix(beamScores, anySize, anySize), c.matrix(beamLogProbs, anySize, anySize)
	sentences, slots, rows, width := scores.Rows, scores.Cols, logProbs.Rows, logProbs.Cols
	rowOfSlot, candidates := c.ints(beamRowOfSlot, sentences, slots), c.ints(beamTokens, rows, width)
	if slices.Max(rowOfSlot) >= int64(rows) {
		refuse("a slot has the row %d, and there are %d", slices.Max(rowOfSlot), rows)
	}
	step, limits, margin := c.integer(beamStepNumber), c.ints(beamLimits, sentences, 1), c.floats(beamMargin)[0]
	steps := step + 1 // the history starts with vocab.Start
	history, attended := c.ints(beamHistory, sentences*slots, steps), c.ints(beamAttended, sentences*slots, steps)
	s := state[beamScratch](c)
	b.findLinks(c, s, sentences, rows, step)

	nextScores := output[float32](c, beamScores, sentences, width)
	nextRowOfSlot := output[int64](c, beamRowOfSlot, sentences, width)
	nextHistory := output[int64](c, beamHistory, sentences*width, steps+1)
	nextAttended := output[int64](c, beamAttended, sentences*width, steps+1)
	bestEnded := output[float32](c, beamBestEnded, sentences, 1)
	copy(bestEnded, c.floats(beamBestEnded, sentences, 1))
	tokens, sentenceOfRow, parentRow := s.live[0][:0], s.live[1][:0], s.live[2][:0]
	for sentence := range sentences {
		first := sentence * slots
		s.best = s.best[:0]
		for slot, row := range rowOfSlot[first:][:slots] {
			for k := range width {
				next := continuation{score: scores.Data[first+slot], token: int64(vocab.Pad), slot: slot}
				if row >= 0 {
					next.score += logProbs.Data[int(row)*width+k]
					next.token = candidates[int(row)*width+k]
				} else if k > 0 {
					next.score += impossible // a hypothesis that has ended has one continuation, which is padding
				}
				if !s.offer(next, width) {
					break
				}
			}
		}
		bestEnded[sentence] = prune(s.best, bestEnded[sentence], float32(steps), margin)
		for k, next := range s.best {
			slot, parent := sentence*width+k, first+next.slot
			row := rowOfSlot[parent]
			ownHistory, ownAttended := nextHistory[slot*(steps+1):], nextAttended[slot*(steps+1):]
			copy(ownHistory[:steps], history[parent*steps:])
			copy(ownAttended[:steps], attended[parent*steps:])
			nextScores[slot], nextRowOfSlot[slot], ownHistory[steps], ownAttended[steps] = next.score, -1, next.token, 0
			if row >= 0 {
				ownAttended[steps] = s.links[row]
				if len(s.readLinks) > 0 {
					ownAttended[step] = s.readLinks[row]
				}
			}
			if isText(next.token) && int64(steps) < limits[sentence] && next.score > impossible/2 {
				nextRowOfSlot[slot] = int64(len(tokens))
				tokens, parentRow = append(tokens, next.token), append(parentRow, row)
				sentenceOfRow = append(sentenceOfRow, int64(sentence))
			}
		}
	}
	s.live = [3][]int64{tokens, sentenceOfRow, parentRow}
	for i, elements := range s.live {
		dst := output[int64](c, beamTokens+i, max(len(elements), 1)) // no tensor may be empty
		clear(dst[copy(dst, elements):])
	}
	output[bool](c, beamAnyLive)[0] = len(tokens) > 0
}

// offer adds next to the width best continuations so far, which are sorted, unless it is no better than any of them.
func (s *beamScratch) offer(next continuation, width int) (kept bool) {
	i := len(s.best)
	for i > 0 && next.score > s.best[i-1].score {
		i--
	}
	if i < width {
		s.best = slices.Insert(s.best[:min(len(s.best), width-1)], i, next)
	}
	return i < width
}

// prune rules out the hypotheses of a sentence that lie more than margin behind its best, and returns the new
// bestEnded. One that has ended competes with its log-probability per token, as it will in the final ranking.
func prune(beam []continuation, bestEnded, length, margin float32) float32 {
	best, anyEnded := float32(impossible), false
	for _, h := range beam {
		if h.token == int64(vocab.End) {
			bestEnded = max(bestEnded, h.score/length)
		}
		if isText(h.token) {
			best = max(best, h.score)
		} else if h.score > impossible/2 {
			anyEnded = true
		}
	}
	// If all ended hypotheses have been pushed out of the beam, they must prune no others, or none might be left.
	if !anyEnded {
		bestEnded = impossible
	}
	least := max(best, float32(bestEnded*length)) - margin // the conversion prevents a fused multiply-add
	for i, h := range beam {
		if isText(h.token) && h.score < least {
			beam[i].score = impossible
		}
	}
	return bestEnded
}

// findLinks fills s.links with the source position that each row attends to most. With beamReadLinks, s.readLinks
// gets a better link for each row's last token, from the product of the attention that chose the token and the
// attention that it gets as an input.
func (b beamStep) findLinks(c *call, s *beamScratch, sentences, rows, step int) {
	const leastWeight = 1e-30
	weights, lengths := c.matrix(beamLinks, rows, anySize), c.ints(beamLengths, sentences, 1)
	var read, previous []float32
	var parents []int64
	if c.has(beamReadLinks) && step > 0 {
		before := c.matrix(beamPreviousLinks, anySize, weights.Cols)
		read, previous = c.floats(beamReadLinks, rows, weights.Cols), before.Data
		parents = c.indices(beamParentRow, rows, before.Rows)
	}
	s.links, s.readLinks = s.links[:0], s.readLinks[:0]
	for row, sentence := range c.indices(beamSentenceOfRow, rows, sentences) {
		length := int(lengths[sentence])
		if b.frame < 0 || length < 0 || length > weights.Cols-b.frame {
			refuse("a sentence has %d tokens after %d, and its attention %d places", length, b.frame, weights.Cols)
		}
		own := func(all []float32, row int) []float32 { return all[row*weights.Cols+b.frame:][:length] }
		ofRow := own(weights.Data, row)
		s.links = append(s.links, argMax(length, func(i int) float32 { return ofRow[i] }))
		if read != nil {
			chose, reads := own(previous, int(parents[row])), own(read, row)
			both := func(i int) float32 { return chose[i] * (reads[i] + leastWeight) }
			s.readLinks = append(s.readLinks, argMax(length, both))
		}
	}
}

// argMax returns the first index below n at which weight, which is not negative, is greatest.
func argMax(n int, weight func(int) float32) (index int64) {
	var greatest float32
	for i := range n {
		if w := weight(i); w > greatest {
			index, greatest = int64(i), w
		}
	}
	return index
}
