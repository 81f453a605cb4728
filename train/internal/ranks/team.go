// Package ranks makes a run's updates, in one process or on all the ranks of an MPI job.
//
// Under MPI, rank 0 trains as a lone process does: it alone reads the corpus and writes the run folder. The other
// ranks are workers. Each keeps a copy of rank 0's learner, and carries out the commands that rank 0 broadcasts.
package ranks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"

	"nmtx/internal/cluster/mpi"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/vocab"
)

// ErrDiverged is the error of an update whose loss or gradient is not finite. It leaves the weights as they were.
var ErrDiverged = errors.New("the loss turned NaN or infinite")

// Run joins an MPI job, and checks that all its ranks have the same identity. On rank 0 it then calls lead, and on
// the others it works until lead has returned. threads 0 means this rank's share of its machine's cores.
func Run(ctx context.Context, threads int, id Identity, lead func(context.Context, *Team, int) error) error {
	// All ranks must stop at the same update, so a rank's own ctx only requests a stop.
	shared, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	world, err := mpi.Join(stop)
	if err != nil {
		return err
	}
	defer world.Abandon()
	defer context.AfterFunc(ctx, world.RequestStop)()

	neighbours := world.Neighbours()
	threads = cmp.Or(threads, max(runtime.GOMAXPROCS(0)/neighbours, 1))
	err = checkAgreement(world, id)
	team := &Team{world: world}
	if world.Rank() > 0 {
		if err := team.work(threads); err != nil {
			return err
		}
		return world.Leave()
	}
	if err == nil {
		err = lead(shared, team, threads)
	}
	team.command(command{Kind: commandEnd})
	return cmp.Or(err, world.Leave())
}

// Team is one process's side of the ranks that train a model. The zero Team is a lone process.
type Team struct {
	world   *mpi.World
	model   *models.Translator
	learner *learner.Learner

	// Each update unpacks its pairs into this memory.
	packing corpus.Packing
	pairs   corpus.Corpus
	batches [][]int32
}

// Size counts the ranks.
func (t *Team) Size() int {
	if t.world == nil {
		return 1
	}
	return t.world.Size()
}

// err is the failure that has ended the MPI job. After one, the learner's state must not be saved.
func (t *Team) err() error {
	if t.world == nil {
		return nil
	}
	return t.world.Err()
}

// Setup describes rank 0's learner, so that a worker can build a copy of it.
type Setup struct {
	Header  *runfolder.Header
	Options learner.Options
	// TargetTypes is the corpus's Target.Types.
	TargetTypes []string
	// VectorDim is the width of the embedding loss's word vectors, or 0 without them.
	VectorDim int
	Form      learner.Form
	// Accumulates says that an update has several batches.
	Accumulates bool
}

// Start gives the team rank 0's learner, and has the workers copy it. It gives every learner the word vectors,
// [target tokens, s.VectorDim]. Start fills in s.Options.
func (t *Team) Start(model *models.Translator, l *learner.Learner, s Setup, vectors kernel.Matrix) {
	s.Options = l.Options()
	s.Options.AverageDecay, s.Options.KeepsStart = 0, false // only rank 0 validates
	t.command(command{Kind: commandStart, Setup: &s})
	t.start(model, l, &s, vectors)
	t.ShareState()
}

// start is the part of Start that every rank runs.
func (t *Team) start(model *models.Translator, l *learner.Learner, s *Setup, vectors kernel.Matrix) {
	t.model, t.learner = model, l
	t.packing = corpus.Packing{Factors: len(model.Factors), TargetIDs: int(vocab.Controls) + len(s.TargetTypes)}
	if t.world != nil {
		t.world.BroadcastFloats(vectors.Data)
		l.Accumulate(t.world)
	} else if s.Accumulates {
		l.Accumulate(nil)
	}
	if s.VectorDim > 0 {
		l.UseVectors(vectors, &corpus.Side{Types: s.TargetTypes}, s.Form)
	}
}

// ShareState overwrites every rank's weights and moments by those of rank 0.
func (t *Team) ShareState() {
	if t.world == nil {
		return
	}
	t.command(command{Kind: commandShareState})
	for _, p := range t.model.Network.Params() {
		t.world.BroadcastFloats(p.Data)
	}
	firstMoments, secondMoments, _ := t.learner.State()
	for _, moment := range slices.Concat(firstMoments, secondMoments) {
		t.world.BroadcastFloats(moment)
	}
}

// GatherState collects the optimizer's moments, of which each rank updates only its share, so that they can be saved.
func (t *Team) GatherState() error {
	t.command(command{Kind: commandGatherState})
	t.learner.GatherMoments()
	return t.err()
}

// Work is all that one update depends on, besides the weights and the optimizer's state.
type Work struct {
	// Pairs holds the batches, packed. Sizes has the number of pairs in each, and Seeds the seed of its dropout.
	Pairs []byte
	Sizes []int
	Seeds []uint32
	Loss  learner.Loss
	// Step counts the updates since the optimizer was reset, with this one.
	Step         int
	LearningRate float64
}

// Reset removes the batches, and keeps their memory.
func (w *Work) Reset() { w.Pairs, w.Sizes, w.Seeds = w.Pairs[:0], w.Sizes[:0], w.Seeds[:0] }

// Add appends a batch.
func (w *Work) Add(c *corpus.Corpus, pairs []int32) {
	w.Pairs = c.AppendPacked(w.Pairs, pairs...)
	w.Sizes = append(w.Sizes, len(pairs))
}

// Update makes one update on all ranks. It returns the summed loss and the number of target tokens.
func (t *Team) Update(w *Work) (loss float64, tokens int, err error) {
	t.command(command{Kind: commandUpdate, Work: w})
	if err := t.pairs.Unpack(w.Pairs, t.packing); err != nil {
		return 0, 0, err
	}
	t.batches = t.batches[:0]
	rest := t.pairs.Train
	for _, size := range w.Sizes {
		t.batches = append(t.batches, rest[:size])
		rest = rest[size:]
	}
	t.learner.UseLoss(w.Loss)
	loss, tokens, gradientNorm := t.learner.Gradient(&t.pairs, t.batches, w.Seeds)
	if !learner.IsFinite(loss + gradientNorm) {
		return 0, 0, cmp.Or(t.err(), ErrDiverged)
	}
	t.learner.Update(w.Step, w.LearningRate, gradientNorm)
	return loss, tokens, t.err()
}

// command is a message from rank 0, which has the workers call the method of Team that Kind is named after.
type command struct {
	Kind  commandKind
	Setup *Setup `json:",omitempty"`
	Work  *Work  `json:",omitempty"`
}

type commandKind int

const (
	commandEnd commandKind = iota
	commandStart
	commandShareState
	commandGatherState
	commandUpdate
)

// command broadcasts c if this is rank 0 of an MPI job.
func (t *Team) command(c command) {
	if t.world != nil && t.world.Rank() == 0 {
		message, _ := json.Marshal(c) // its numbers are finite
		t.world.Broadcast(0, message)
	}
}
