package export

import (
	"math"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
)

// ONNX cannot change a tensor in place, so a cache that grows at each step is copied at each step. To avoid that,
// a Transformer's search runs in rounds of a few steps, as a Loop within a Loop.
//
// The hypotheses of a sentence share one cache, in which a node holds the key and the value of one token. A table
// of ages says which nodes each hypothesis sees. A step only reads the old nodes, which are from earlier rounds,
// and appends one recent node for each slot. Between rounds, the recent nodes join the old ones, and the nodes
// that no live hypothesis sees are dropped, as are the sentences that have ended.
const (
	// Caches of bytes are cheaper to compact, so their rounds are shorter.
	floatRoundSteps, int8RoundSteps = 8, 5
	// Old nodes and source tokens are padded to a multiple of this. Sums then give each the same lane of a vector
	// register whatever the padding, which depends on the other sentences.
	nodeMultiple = 16
)

// rounds implements decoderCache for the search.
type rounds struct {
	*search
	round, steps *onnx.Loop
	length       int    // of a round, in steps
	step         string // a scalar

	// active lists the sentences that are live as the round starts. Only those have caches.
	active *onnx.Carried
	// placeOfSentence is [sentences]: the place in active, or any place.
	placeOfSentence string
	sourceMask      string // of the active sentences
	slotGrid        *headGrid

	// roundAges and stepAges are [sentences, slots, nodes], with the old nodes first.
	roundAges, stepAges *onnx.Carried
	// ages is stepAges with the nodes of the current step, and activeAges the same for the active sentences.
	ages, activeAges string
	caches           []cache
	oldNodes         string // a size

	// readAttention is like emitter.attention, for graph.Attention.ReadLinks. If there is one, the other two carry
	// the attention with which each slot's last token was chosen.
	readAttention                 string
	roundAttention, lastAttention *onnx.Carried
}

// cache holds the keys or the values of one layer: [active sentences, heads, nodes, size].
type cache struct {
	old, recent *onnx.Carried
	oldScales   *onnx.Carried // in int8, where the old nodes are bytes
	heads, size int
}

// searchInRounds writes the loops, and returns the beam that they end with.
func (s *search) searchInRounds(network models.SequenceNetwork, memory models.Memory, first beam) beam {
	r := &rounds{search: s, round: s.once.NewLoop(modelfile.RoundGraph), length: floatRoundSteps}
	if s.int8 {
		r.length = int8RoundSteps
	}
	r.steps = r.round.Body.NewLoop(modelfile.StepGraph)
	s.cache = r
	s.grid = s
	start, ofRound := carryBeam(r.round, first)
	var ofStep []*onnx.Carried
	s.now, ofStep = carryBeam(r.steps, start)
	r.active = r.round.Carry("active", first.slotOfRow, onnx.Int64, "")
	noNodes := s.Op("Expand", s.Int(hiddenAge), s.Join(0, s.Size(s.lengths, 0), s.Ints(1, nodeMultiple)))
	r.roundAges = r.round.Carry("ages", noNodes, onnx.Int64, "sentences", "", "")

	s.Builder = r.round.Body
	r.beginRound(start)

	s.Builder = r.steps.Body
	r.beginStep()
	hidden := network.Decode(s, s.add(value{name: s.now.words, scope: targetTokens}), memory)
	r.sharpenLinks()
	next := s.advance(r.step, s.values[hidden], nil)
	r.stepAges.Next = r.inherited(r.ages, next)
	if r.lastAttention != nil {
		r.lastAttention.Next = r.inherited(s.attention, next)
	}
	setNext(ofStep, next)
	r.steps.Close(r.round.Body.Int(r.length), next.anyLive)

	s.Builder = r.round.Body
	end := lastBeam(ofStep, first)
	setNext(ofRound, end)
	if r.lastAttention != nil {
		r.roundAttention.Next = r.lastAttention.Last
	}
	r.round.Close(s.once.With("ReduceMax", attrs{"keepdims": 0}, s.limits), r.endRound(end))

	s.Builder = s.once
	return lastBeam(ofRound, first)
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
	r.sourceMask = r.Op("Gather", r.emitter.source.mask, r.active.Now)
	// Not every provider takes an empty tensor, so the recent nodes start with one that nothing sees.
	unseen := r.Fill(r.Int(hiddenAge), r.Unsqueeze(start.scores, 2))
	r.stepAges = r.steps.Carry("ages", r.Join(2, r.roundAges.Now, unseen), onnx.Int64, "sentences", "", "")
}

func (r *rounds) beginStep() {
	r.step = r.Op("Add", r.Op("Mul", r.round.Turn, r.Int(r.length)), r.steps.Turn)
	slots := r.Size(r.now.scores, 1)
	sentenceOfRow := r.Op("Div", r.now.slotOfRow, slots)
	dropped := r.Op("Sub", sentenceOfRow, r.Op("Gather", r.placeOfSentence, sentenceOfRow))
	placeOfRow := r.Op("Sub", r.now.slotOfRow, r.Op("Mul", dropped, slots))
	r.slotGrid = newHeadGrid(r.Builder, r.Op("Gather", r.now.rowOfSlot, r.active.Now), placeOfRow)

	// Of the new nodes, each slot sees its own.
	slot := r.Count(slots)
	own := r.Op("Where", r.Op("Equal", slot, r.Unsqueeze(slot, 1)), r.Int(0), r.Int(hiddenAge))
	latest := r.Op("Expand", own, r.Join(0, r.Op("Shape", r.now.scores), slots))
	r.ages = r.Join(2, r.Op("Add", r.stepAges.Now, r.Int(1)), latest)
	r.activeAges = r.Op("Gather", r.ages, r.active.Now)
}

// endRound compacts the caches, and returns whether any sentence goes on.
func (r *rounds) endRound(end beam) (anyLive string) {
	r.active.Next, _, anyLive = r.placesOf(r.liveSentences(end), r.once.Int(1))

	ages := r.Op("Where", r.Unsqueeze(end.live, 2), r.stepAges.Last, r.Int(hiddenAge))
	visible := r.Cast(r.Op("Less", ages, r.Int(hiddenAge)), onnx.Float)
	seen := r.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, visible) // [sentences, nodes]
	most := r.Cast(r.With("ReduceMax", attrs{"keepdims": 0}, r.Op("ReduceSum", seen, r.Ints(1))), onnx.Int64)
	blocks := r.Op("Div", r.Op("Add", r.Op("Max", most, r.Int(1)), r.Ints(nodeMultiple-1)), r.Int(nodeMultiple))
	kept := r.Op("Mul", blocks, r.Int(nodeMultiple))

	// Sort the seen nodes to the front, in their order. The padding makes sure that there are enough to keep.
	nodes := r.Size(seen, 1)
	seen = r.Op("Pad", seen, r.Ints(0, 0, 0, nodeMultiple))
	number := r.Cast(r.Count(r.Size(seen, 1)), onnx.Float)
	ranks, order := r.Top(r.Op("Sub", r.Op("Mul", seen, r.Float(hiddenAge)), number), kept)
	order = r.Unsqueeze(r.Op("Min", order, r.Op("Sub", nodes, r.Int(1))), 1) // [sentences, 1, kept]
	ofSlots := r.Op("Expand", order, r.Join(0, r.Op("Shape", end.scores), r.Ints(1)))
	isSeen := r.Unsqueeze(r.Op("Greater", ranks, r.Float(0)), 1)
	keptAges := r.With("GatherElements", attrs{"axis": 2}, ages, ofSlots)
	r.roundAges.Next = r.Op("Where", isSeen, keptAges, r.Int(hiddenAge))

	order = r.Op("Gather", order, r.active.Next)
	place := r.Reshape(r.Op("Gather", r.placeOfSentence, r.active.Next), -1, 1, 1)
	indices := map[int]string{} // by the number of heads: [active sentences, heads, kept]
	for _, c := range r.caches {
		if indices[c.heads] == "" {
			head := r.Op("Add", r.Op("Mul", place, r.Int(c.heads)), numbers(r.Builder, 0, c.heads, c.heads, 1))
			indices[c.heads] = r.Op("Add", r.Op("Mul", head, nodes), order)
		}
		compact := func(old *onnx.Carried, recent string, size int) {
			old.Next = r.Op("Gather", r.Reshape(r.Join(2, old.Now, recent), -1, size), indices[c.heads])
		}
		recent := r.keep(r.Builder, c.recent.Last)
		compact(c.old, recent.data, c.size)
		if c.oldScales != nil {
			compact(c.oldScales, recent.scales, 1)
		}
	}
	return anyLive
}

// extend makes a cache, and returns its old nodes and its recent ones, which end with latest.
func (r *rounds) extend(latest string, heads, size int) (old vectors, recent string) {
	zeros := func(b *onnx.Builder, sentences string, nodes int) string {
		return b.Op("Expand", b.Float(0), b.Join(0, b.Size(sentences, 0), b.Ints(heads, nodes, size)))
	}
	dims := []string{"", strconv.Itoa(heads), "", strconv.Itoa(size)}
	c := cache{heads: heads, size: size}
	none := r.keep(r.once, zeros(r.once, r.lengths, nodeMultiple))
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

func (r *rounds) position() string { return r.step }

func (r *rounds) attendToPast(qkv string, cols int, a graph.Attention) string {
	size := cols / 3 / a.Heads
	parts := r.slotGrid.spread(qkv, cols, a.Heads, 3)
	oldKeys, recentKeys := r.extend(parts[1], a.Heads, size)
	oldValues, recentValues := r.extend(parts[2], a.Heads, size)
	old := newMemory(r.round.Body, oldKeys, oldValues)
	recent := floatMemory(r.Builder, recentKeys, recentValues)
	scores := r.Join(3, r.scores(parts[0], old, a), r.scores(parts[0], recent, a))
	weights := r.Op("Softmax", r.Op("Add", scores, r.pastBias(a.Distances, r.activeAges)))
	// A Split of sizes that are not constant would stop ONNX Runtime's symbolic_shape_infer. Abs hides the size
	// from that tool, which would otherwise conclude that there are no recent nodes.
	if r.oldNodes == "" {
		r.oldNodes = r.round.Body.Op("Abs", r.round.Body.Size(old.values, 2))
	}
	ofOld := r.Op("Slice", weights, r.Ints(0), r.oldNodes, r.Ints(3))
	ofRecent := r.Op("Slice", weights, r.oldNodes, r.Ints(math.MaxInt32), r.Ints(3))
	return r.slotGrid.gather(r.Op("Add", r.mix(ofOld, old), r.mix(ofRecent, recent)), cols/3, a.Heads)
}

func (r *rounds) source(kv *value, a graph.Attention) (m memory, mask string, grid *headGrid) {
	parts := r.emitter.source.grid.spread(r.floats(kv), kv.cols, a.Heads, 2)
	all := newMemory(r.once, r.keep(r.once, parts[0]), r.keep(r.once, parts[1]))
	return all.of(r.round.Body, r.active.Now), r.sourceMask, r.slotGrid
}
