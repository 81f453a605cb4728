package learner

import (
	"math"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// accumulator sums the gradients of an update's micro-batches, alone or in a group.
//
// A group works in rounds, in each of which every rank takes one micro-batch and sends each block of its gradient to
// the block's owner. The owner adds them in the order of the micro-batches, just as a lone process does, so the
// sum has the same bits on any number of ranks. A round's exchange goes on while the next round computes.
type accumulator struct {
	partition
	engine *kernel.Engine
	group  Group // nil for a lone process
	rank   int
	// own lists this rank's blocks. sum holds their gradient; in the flat layout it begins at ownStart.
	own      []*block
	sum      []float32
	ownStart int

	// flat holds all the blocks while they are sent or gathered. received holds this rank's part from each sender.
	flat, received []float32
	// senders counts the ranks whose exchange is under way.
	senders                 int
	sendParts, receiveParts []int32
	// scalars has the loss and the tokens of each micro-batch, and each block's squared norm.
	scalars  []float64
	balancer balancer
	field    field // what packFieldJob and unpackFieldJob copy
}

// Accumulate lets Gradient take several micro-batches, and distributes them over a group, unless that is nil.
func (l *Learner) Accumulate(group Group) {
	a := &accumulator{engine: l.engine, group: group}
	ranks := 1
	if group != nil {
		a.rank, ranks = group.Rank(), group.Size()
	}
	a.partition = newPartition(l.optimizer.blocks, ranks)
	from, to := a.span(a.rank)
	a.ownStart = from
	a.sum = kernel.Floats(to - from)
	for _, b := range a.blocks {
		b.gradient = nil
		if b.owner == a.rank {
			b.gradient = &summedRows{data: a.sum[b.offset-from:], first: b.from, cols: b.weights.Cols}
			a.own = append(a.own, b)
		}
	}
	if group != nil {
		_, all := a.span(ranks - 1)
		a.flat = kernel.Floats(all)
		a.received = kernel.Floats(ranks * len(a.sum))
		a.sendParts = make([]int32, ranks)
		a.receiveParts = make([]int32, ranks)
	}
	l.accumulator = a
}

// Gradient computes the gradient of the mean loss per sentence over some micro-batches. seeds has the dropout seed
// of each. Several micro-batches need Accumulate first. It returns their summed loss, their number of target tokens,
// and the gradient's norm.
func (l *Learner) Gradient(
	c *corpus.Corpus, batches [][]int32, seeds []uint32,
) (loss float64, tokens int, gradientNorm float64) {
	a := l.accumulator
	if a == nil {
		loss, tokens = l.Backward(c, batches[0], seeds[0])
		return loss, tokens, l.GradientNorm()
	}
	sentences := 0
	for _, pairs := range batches {
		sentences += len(pairs)
	}
	// Only a Transformer's micro-batches are rebalanced, since an LSTM is faster on sentences of similar length.
	if _, readsSequences := l.model.Network.(models.SequenceNetwork); readsSequences && len(batches) > 1 {
		batches = a.balancer.balance(c, batches)
	}
	losses, counts, squaredNorms := a.begin(len(batches))
	ranks := len(a.parts)
	for first := 0; first < len(batches); first += ranks {
		if i := first + a.rank; i < len(batches) {
			loss, tokens := l.backward(c, batches[i], seeds[i], sentences)
			losses[i] = loss
			counts[i] = float64(tokens)
		}
		a.addRound(min(ranks, len(batches)-first))
	}
	a.finishExchange()

	l.optimizer.gradientNorm()
	for i := range squaredNorms {
		squaredNorms[i] = l.optimizer.blocks[i].squaredNorm
	}
	if a.group != nil {
		a.group.Sum(a.scalars) // each has one term that is not zero, so the order does not matter
	}
	return sum(losses), int(sum(counts)), math.Sqrt(sum(squaredNorms))
}

// sum adds from left to right.
func sum(terms []float64) (total float64) {
	for _, term := range terms {
		total += term
	}
	return total
}

// begin clears the sums for a new update. Its results are zeroed slices of a.scalars.
func (a *accumulator) begin(batches int) (losses, counts, squaredNorms []float64) {
	clear(a.sum)
	size := 2*batches + len(a.blocks)
	a.scalars = slices.Grow(a.scalars[:0], size)[:size]
	clear(a.scalars)
	return a.scalars[:batches], a.scalars[batches : 2*batches], a.scalars[2*batches:]
}

// addRound adds the gradients that the ranks below senders have just computed.
func (a *accumulator) addRound(senders int) {
	if a.group == nil {
		a.engine.Run((*addGradientJob)(a), len(a.own))
		return
	}
	a.finishExchange()
	clear(a.sendParts)
	if a.rank < senders {
		a.engine.Run((*packGradientJob)(a), len(a.blocks))
		copy(a.sendParts, a.parts)
	}
	clear(a.receiveParts)
	for rank := range senders {
		a.receiveParts[rank] = int32(len(a.sum))
	}
	a.senders = senders
	a.group.StartExchange(a.flat, a.sendParts, a.received, a.receiveParts)
}

func (a *accumulator) finishExchange() {
	if a.senders == 0 {
		return
	}
	a.group.Wait()
	a.engine.Run((*addReceivedJob)(a), len(a.own))
	a.senders = 0
}

// addGradientJob adds the tape's gradient to the sum.
type addGradientJob accumulator

func (j *addGradientJob) Do(_, task int) {
	b := j.own[task]
	for i := b.from; i < b.to; i++ {
		if row := b.tapeGradient.Row(i); row != nil {
			j.engine.Axpy(b.gradient.Row(i), row, 1)
		}
	}
}

// packGradientJob copies the tape's gradient into flat.
type packGradientJob accumulator

func (j *packGradientJob) Do(_, task int) {
	b := j.blocks[task]
	dst := summedRows{data: b.in(j.flat), first: b.from, cols: b.weights.Cols}
	for i := b.from; i < b.to; i++ {
		copied := copy(dst.Row(i), b.tapeGradient.Row(i))
		clear(dst.Row(i)[copied:])
	}
}

// addReceivedJob adds each sender's gradient to the sum.
type addReceivedJob accumulator

func (j *addReceivedJob) Do(_, task int) {
	b := j.own[task]
	from := b.offset - j.ownStart
	for sender := range j.senders {
		j.engine.Axpy(j.sum[from:][:b.size()], j.received[sender*len(j.sum)+from:][:b.size()], 1)
	}
}

// GatherMoments completes this learner's State, since each rank of a group updates only the moments of its own blocks.
// All ranks must call it.
func (l *Learner) GatherMoments() {
	l.accumulator.gather(firstMomentOf)
	l.accumulator.gather(secondMomentOf)
}

// gather copies one field of every block, such as its weights, from the block's owner to all other ranks.
// a may be nil.
func (a *accumulator) gather(f field) {
	if a == nil || a.group == nil {
		return
	}
	a.field = f
	a.engine.Run((*packFieldJob)(a), len(a.own))
	a.group.Gather(a.flat, a.parts)
	a.engine.Run((*unpackFieldJob)(a), len(a.blocks))
}

// packFieldJob copies a field of this rank's blocks into flat, and unpackFieldJob
// copies that of the other ranks' blocks out of it.
type (
	packFieldJob   accumulator
	unpackFieldJob accumulator
)

func (j *packFieldJob) Do(_, task int) {
	b := j.own[task]
	copy(b.in(j.flat), j.field(b))
}

func (j *unpackFieldJob) Do(_, task int) {
	if b := j.blocks[task]; b.owner != j.rank {
		copy(j.field(b), b.in(j.flat))
	}
}
