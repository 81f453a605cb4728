package train

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"

	"nmtx/internal/cluster/mpi"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
)

// Under MPI, rank 0 is a trainer like any other: it alone reads the corpus and has the folder. The others are
// workers, which keep a copy of its learner and follow its orders.

// order is a message from rank 0 to the workers.
type order struct {
	Kind     orderKind
	Briefing *briefing `json:",omitempty"`
	Work     *work     `json:",omitempty"`
}

type orderKind int

const (
	// orderEnd has the workers return.
	orderEnd orderKind = iota
	// orderBuild has them make a learner from the Briefing. Any word vectors follow.
	orderBuild
	// orderAdopt has them take rank 0's weights and moments, which follow.
	orderAdopt
	// orderUpdate has them share in the Work.
	orderUpdate
	// orderReport has them hand in their shares of the moments.
	orderReport
)

// briefing describes rank 0's learner.
type briefing struct {
	Header  *runfolder.Header
	Options learner.Options
	// TargetTypes is as in the corpus. VectorDim is 0 without word vectors.
	TargetTypes []string
	VectorDim   int
	Form        learner.Form
}

// runOnRanks is Run for one of the ranks of an MPI job.
func runOnRanks(ctx context.Context, o Options) error {
	// All ranks stop at the same update, so a rank's own ctx only asks for that.
	shared, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	world, err := mpi.Join(stop)
	if err != nil {
		return err
	}
	defer world.Abandon()
	defer context.AfterFunc(ctx, world.RequestStop)()

	neighbours := world.Neighbours()
	o.Threads = cmp.Or(o.Threads, max(runtime.GOMAXPROCS(0)/neighbours, 1))
	disagreement := checkAgreement(world, o)
	if world.Rank() > 0 {
		if err := follow(world, o.Threads); err != nil {
			return err
		}
		return world.Leave()
	}
	ranks := &ranks{world: world}
	err = disagreement
	if err == nil {
		err = lead(shared, o, ranks)
	}
	ranks.order(order{Kind: orderEnd})
	return cmp.Or(err, world.Leave())
}

// ranks is rank 0's hold on the workers. nil is a lone process, for which the methods do nothing.
type ranks struct {
	world *mpi.World
	// vectors is a copy of the word vectors from before the learner changed them, until the workers have it.
	vectors kernel.Matrix
}

func (r *ranks) size() int {
	if r == nil {
		return 1
	}
	return r.world.Size()
}

// err is the failure that has ended the job. After one, the learner's state must not be saved.
func (r *ranks) err() error {
	if r == nil {
		return nil
	}
	return r.world.Err()
}

func (r *ranks) order(o order) {
	if r == nil {
		return
	}
	message, _ := json.Marshal(o) // its numbers are finite
	r.world.Broadcast(0, message)
}

// enlist has the learner sum micro-batches where an update has several, and has the workers build theirs.
func (t *trainer) enlist() {
	o, r := t.options, t.ranks
	if r == nil {
		if o.microBatches() > 1 {
			t.learner.Accumulate(nil)
		}
		return
	}
	o.notef("MPI: %d ranks share the %d micro-batches of an update", r.size(), o.microBatches())
	if o.microBatches()%r.size() != 0 {
		o.Note("warning: some ranks will wait, since --accumulate is no multiple of their number")
	}
	options := t.learner.Options()
	options.AverageDecay = 0 // only rank 0 validates
	options.Keep = 0
	r.order(order{Kind: orderBuild, Briefing: &briefing{
		Header:      &t.header,
		Options:     options,
		TargetTypes: t.corpus.Target.Types,
		VectorDim:   r.vectors.Cols,
		Form:        o.form(),
	}})
	r.world.BroadcastFloats(r.vectors.Data)
	r.vectors = kernel.Matrix{}
	t.learner.Accumulate(r.world)
	t.shareState()
}

// shareState gives the workers the weights and moments that rank 0 has set.
func (t *trainer) shareState() {
	if t.ranks != nil {
		t.ranks.order(order{Kind: orderAdopt})
		broadcastState(t.ranks.world, t.model, t.learner)
	}
}

// gatherState comes before the moments are saved.
func (t *trainer) gatherState() error {
	if t.ranks != nil {
		t.ranks.order(order{Kind: orderReport})
		t.learner.GatherMoments()
	}
	return t.ranks.err()
}
