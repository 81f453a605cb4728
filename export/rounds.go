package export

import (
	"math"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// ONNX cannot change a tensor in place, so a cache that grows at each step is copied at each step. To avoid that,
// a Transformer's search runs in rounds of a few steps, as a Loop within a Loop.
//
// The hypotheses of a sentence share one cache, in which an entry holds the key and the value of one token. A table
// of ages says which entries each hypothesis sees. A step only reads the old entries, which are from earlier rounds,
// and appends one recent entry for each slot. Between rounds, the recent entries join the old ones, and the entries
// that no live hypothesis sees are dropped, as are the sentences that have ended.
const (
	// Caches of bytes are cheaper to compact, so their rounds are shorter.
	floatRoundSteps, int8RoundSteps = 8, 5
)

// rounds implements kvCache for the search.
type rounds struct {
	*search
	round, steps *onnx.Loop
	length       int // of a round, in steps

	// active lists the sentences that are live as the round starts. Only those have caches.
	active *onnx.Carried
	// placeOfSentence is [sentences]: the place in active, or any place.
	placeOfSentence string
	sourceMask      string // of the active sentences
	slotGrid        *headGrid

	// roundAges and stepAges are [sentences, slots, entries], with the old entries first.
	roundAges, stepAges *onnx.Carried
	// ages is stepAges with the entries of the current step, and activeAges the same for the active sentences.
	ages, activeAges string
	caches           []layerCache
	oldEntries       string // a size

	// readAttention is like emitter.linkWeights, for graph.Attention.ReadLinks. If there is one, lastAttention
	// carries the attention with which each slot's last token was chosen.
	readAttention string
	lastAttention *onnx.Carried
}

// layerCache holds the keys or the values of one layer: [active sentences, heads, entries, size].
type layerCache struct {
	old, recent *onnx.Carried
	oldScales   *onnx.Carried // in int8, where the old entries are bytes
	heads, size int
}

// newRounds opens the two loops of a search.
func newRounds(s *search) *rounds {
	r := &rounds{search: s, round: s.once.NewLoop(modelfile.RoundGraph), length: floatRoundSteps}
	if s.int8 {
		r.length = int8RoundSteps
	}
	r.steps = r.round.Body.NewLoop(modelfile.StepGraph)
	s.loops, s.cache = []*onnx.Loop{r.round, r.steps}, r
	return r
}

// begin writes the start of a round and of a step. The loops carry a beam that starts as first.
func (r *rounds) begin(first beam, carried []loopState) {
	b := r.once
	r.active = r.round.Carry("active", first.slotOfRow, onnx.Int64, "")
	noEntries := b.Op("Expand", b.Int(maskedAge), b.Join(0, b.Size(r.lengths, 0), b.Ints(1, laneMultiple)))
	r.roundAges = r.round.Carry("ages", noEntries, onnx.Int64, "sentences", "", "")
	r.Builder = r.round.Body
	r.beginRound(beamOf(carried, func(c loopState) string { return c[0].Now }))
	r.Builder = r.steps.Body
	r.beginStep()
}

// end closes both loops, after a step that has made the beam next. There are at most limit rounds.
func (r *rounds) end(next beam, anyLive string, carried []loopState, limit string) {
	r.stepAges.Next = r.inherited(r.ages, next)
	if r.lastAttention != nil {
		r.lastAttention.Next = r.inherited(r.linkWeights, next)
	}
	r.steps.Close(r.round.Body.Int(r.length), anyLive)
	r.Builder = r.round.Body
	r.round.Close(limit, r.endRound(beamOf(carried, func(c loopState) string { return c[0].Next })))
}

// inherited gives each slot of the next beam its parent's part of x, which is [sentences, slots, cols].
func (r *rounds) inherited(x string, next beam) string {
	ofParents := r.Op("Gather", r.Rows(x), next.parentSlot)
	return r.Op("Reshape", ofParents, r.Join(0, r.Op("Shape", next.scores), r.Ints(-1)))
}

// liveSentences returns [sentences]: whether each has a live hypothesis.
func (r *rounds) liveSentences(b beam) string {
	most := r.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, r.Cast(b.live, onnx.Float))
	return r.Op("Greater", most, r.Float(0))
}

func (r *rounds) beginRound(start beam) {
	r.placeOfSentence = r.ranks(r.liveSentences(start))
	r.sourceMask = r.Op("Gather", r.source.mask, r.active.Now)
	// Not every provider takes an empty tensor, so the recent entries start with one that nothing sees.
	unseen := r.Fill(r.Int(maskedAge), r.Unsqueeze(start.scores, 2))
	r.stepAges = r.steps.Carry("ages", r.Join(2, r.roundAges.Now, unseen), onnx.Int64, "sentences", "", "")
}

func (r *rounds) beginStep() {
	r.step = r.Op("Add", r.Op("Mul", r.round.Iteration, r.Int(r.length)), r.steps.Iteration)
	slots := r.Size(r.now.scores, 1)
	sentenceOfRow := r.Op("Div", r.now.slotOfRow, slots)
	dropped := r.Op("Sub", sentenceOfRow, r.Op("Gather", r.placeOfSentence, sentenceOfRow))
	placeOfRow := r.Op("Sub", r.now.slotOfRow, r.Op("Mul", dropped, slots))
	r.slotGrid = newHeadGrid(r.Builder, r.Op("Gather", r.now.rowOfSlot, r.active.Now), placeOfRow)

	// Of the new entries, each slot sees its own.
	slot := r.Count(slots)
	own := r.Op("Where", r.Op("Equal", slot, r.Unsqueeze(slot, 1)), r.Int(0), r.Int(maskedAge))
	latest := r.Op("Expand", own, r.Join(0, r.Op("Shape", r.now.scores), slots))
	r.ages = r.Join(2, r.Op("Add", r.stepAges.Now, r.Int(1)), latest)
	r.activeAges = r.Op("Gather", r.ages, r.active.Now)
}

// endRound compacts the caches, and returns whether any sentence goes on.
func (r *rounds) endRound(end beam) (anyLive string) {
	r.active.Next, _, anyLive = r.indicesOf(r.liveSentences(end), r.once.Int(1))

	ages := r.Op("Where", r.Unsqueeze(end.live, 2), r.stepAges.Last, r.Int(maskedAge))
	visible := r.Cast(r.Op("Less", ages, r.Int(maskedAge)), onnx.Float)
	seen := r.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, visible) // [sentences, entries]
	most := r.Cast(r.With("ReduceMax", attrs{"keepdims": 0}, r.Op("ReduceSum", seen, r.Ints(1))), onnx.Int64)
	blocks := r.Op("Div", r.Op("Add", r.Op("Max", most, r.Int(1)), r.Ints(laneMultiple-1)), r.Int(laneMultiple))
	kept := r.Op("Mul", blocks, r.Int(laneMultiple))

	// Sort the seen entries to the front, in their order. The padding makes sure that there are enough to keep.
	entries := r.Size(seen, 1)
	seen = r.Op("Pad", seen, r.Ints(0, 0, 0, laneMultiple))
	number := r.Cast(r.Count(r.Size(seen, 1)), onnx.Float)
	ranks, order := r.Top(r.Op("Sub", r.Op("Mul", seen, r.Float(maskedAge)), number), kept)
	order = r.Unsqueeze(r.Op("Min", order, r.Op("Sub", entries, r.Int(1))), 1) // [sentences, 1, kept]
	ofSlots := r.Op("Expand", order, r.Join(0, r.Op("Shape", end.scores), r.Ints(1)))
	isSeen := r.Unsqueeze(r.Op("Greater", ranks, r.Float(0)), 1)
	keptAges := r.With("GatherElements", attrs{"axis": 2}, ages, ofSlots)
	r.roundAges.Next = r.Op("Where", isSeen, keptAges, r.Int(maskedAge))

	order = r.Op("Gather", order, r.active.Next)
	place := r.Reshape(r.Op("Gather", r.placeOfSentence, r.active.Next), -1, 1, 1)
	indices := map[int]string{} // by the number of heads: [active sentences, heads, kept]
	for _, c := range r.caches {
		if indices[c.heads] == "" {
			head := r.Op("Add", r.Op("Mul", place, r.Int(c.heads)), numbers(r.Builder, 0, c.heads, c.heads, 1))
			indices[c.heads] = r.Op("Add", r.Op("Mul", head, entries), order)
		}
		compact := func(old *onnx.Carried, recent string, size int) {
			old.Next = r.Op("Gather", r.Reshape(r.Join(2, old.Now, recent), -1, size), indices[c.heads])
		}
		recent := r.cached(r.Builder, c.recent.Last)
		compact(c.old, recent.data, c.size)
		if c.oldScales != nil {
			compact(c.oldScales, recent.scales, 1)
		}
	}
	return anyLive
}

// extend makes a cache, and returns its old entries and its recent ones, which end with latest.
func (r *rounds) extend(latest string, heads, size int) (old vectors, recent string) {
	zeros := func(b *onnx.Builder, sentences string, entries int) string {
		return b.Op("Expand", b.Float(0), b.Join(0, b.Size(sentences, 0), b.Ints(heads, entries, size)))
	}
	dims := []string{"", strconv.Itoa(heads), "", strconv.Itoa(size)}
	c := layerCache{heads: heads, size: size}
	none := r.cached(r.once, zeros(r.once, r.lengths, laneMultiple))
	if r.int8 {
		c.old = r.round.Carry("old", none.data, onnx.Uint8, dims...)
		c.oldScales = r.round.Carry("old_scales", none.scales, onnx.Float, "", strconv.Itoa(heads), "", "1")
		old.scales = c.oldScales.Now
	} else {
		c.old = r.round.Carry("old", none.data, onnx.Float, dims...)
	}
	old.data = c.old.Now
	c.recent = r.steps.Carry("recent", zeros(r.round.Body, r.active.Now, 1), onnx.Float, dims...)
	c.recent.Next = r.Join(2, c.recent.Now, latest)
	r.caches = append(r.caches, c)
	return old, c.recent.Next
}

func (r *rounds) attendToPast(qkv string, cols int, a graph.Attention) string {
	size := cols / 3 / a.Heads
	parts := r.slotGrid.spread(qkv, cols, a.Heads, 3)
	oldKeys, recentKeys := r.extend(parts[1], a.Heads, size)
	oldValues, recentValues := r.extend(parts[2], a.Heads, size)
	old := newKeyValues(r.round.Body, oldKeys, oldValues)
	recent := floatKeyValues(r.Builder, recentKeys, recentValues)
	scores := r.Join(3, r.scores(parts[0], old, a), r.scores(parts[0], recent, a))
	weights := r.Op("Softmax", r.Op("Add", scores, r.pastBias(a.Distances, r.activeAges)))
	// A Split of sizes that are not constant would stop ONNX Runtime's symbolic_shape_infer. Abs hides the size
	// from that tool, which would otherwise conclude that there are no recent entries.
	if r.oldEntries == "" {
		r.oldEntries = r.round.Body.Op("Abs", r.round.Body.Size(old.values, 2))
	}
	ofOld := r.Op("Slice", weights, r.Ints(0), r.oldEntries, r.Ints(3))
	ofRecent := r.Op("Slice", weights, r.oldEntries, r.Ints(math.MaxInt32), r.Ints(3))
	return r.slotGrid.gather(r.Op("Add", r.mix(ofOld, old), r.mix(ofRecent, recent)), cols/3, a.Heads)
}

func (r *rounds) sourceKeyValues(kv *value, a graph.Attention) (m keyValues, mask string, grid *headGrid) {
	parts := r.source.grid.spread(r.floats(kv), kv.cols, a.Heads, 2)
	all := newKeyValues(r.once, r.cached(r.once, parts[0]), r.cached(r.once, parts[1]))
	return all.of(r.round.Body, r.active.Now), r.sourceMask, r.slotGrid
}
