package server

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"nmtx/infer"
	"nmtx/internal/modelfile"
	"nmtx/internal/panics"
	"nmtx/models"
	"nmtx/models/catalog"
)

// model is a model file that the server offers. It may not be loaded.
type model struct {
	catalog.Model
	// pinned says that the model is loaded at the start, and stays loaded.
	pinned bool

	// The pool's lock guards these.
	users   int // the requests under way
	lastUse time.Time
	counted bool // its memory counts against the pool's limit, since it is loaded or about to be

	// loading guards the rest while the model has users. Without users, the pool's lock does.
	loading    sync.Mutex
	translator *infer.Translator
	verbs      *verbFinder // nil unless the model takes tenses
}

// memory estimates the bytes that the model takes once it is loaded and has translated. It is fitted to int8 files
// of 19 and 65 MB, on two threads.
func (m *model) memory() int64 { return 5*m.Bytes/2 + 64<<20 }

// load loads the model, unless it is loaded. The caller must be one of its users.
func (m *model) load(o infer.Options) error {
	m.loading.Lock()
	defer m.loading.Unlock()
	if m.translator != nil {
		return nil
	}
	info, err := modelfile.ReadInfo(m.Path)
	if err != nil {
		return err
	}
	for _, f := range info.Factors {
		if !f.IsBuiltIn() {
			return fmt.Errorf("%s needs labels for the factor %s, which requests lack; use nmtx infer --factor",
				m.Path, f.Name)
		}
	}
	if models.HasFactor(info.Factors, models.TenseFactor) {
		if m.verbs, err = newVerbFinder(info); err != nil {
			return fmt.Errorf("%s: %w", m.Path, err)
		}
	}
	m.translator, err = infer.Open(m.Path, o)
	return err
}

// unload frees a model that has no users. The pool's lock must be held.
func (m *model) unload() (err error) {
	if m.translator != nil {
		err = m.translator.Close()
	}
	m.translator, m.verbs, m.counted = nil, nil, false
	return err
}

// pool loads each model on its first use, and unloads the least recently used ones to stay within a limit on memory.
type pool struct {
	options Options
	models  []*model
	lock    sync.Mutex
	// chains holds the chain of each two loaded models that have been used together, since making one reads the
	// glossary and the translation memory.
	chains map[[2]*model]func() (*infer.Translator, error)
}

// chain returns the translator through two models, of which the caller is a user. It is never closed, since the pool
// owns the two.
func (p *pool) chain(first, second *model) (*infer.Translator, error) {
	p.lock.Lock()
	both := [2]*model{first, second}
	if p.chains[both] == nil {
		p.chains[both] = sync.OnceValues(func() (*infer.Translator, error) {
			return infer.Chain(first.translator, second.translator)
		})
	}
	chain := p.chains[both]
	p.lock.Unlock()
	return chain()
}

// use loads the models of a route, and keeps them loaded until the caller calls release.
func (p *pool) use(route []*model) (release func(), err error) {
	if err := p.admit(route); err != nil {
		return nil, err
	}
	release = func() {
		p.lock.Lock()
		defer p.lock.Unlock()
		for _, m := range route {
			m.users--
			m.lastUse = time.Now()
			if m.users == 0 && m.translator == nil { // it has failed to load
				m.counted = false
			}
		}
	}
	for _, m := range route {
		if err := panics.Catch(func() error { return m.load(p.options.Translate) }); err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

// admit makes the caller a user of all the models of a route, or of none. It never waits: a request is refused if a
// model's queue is full, or if other requests hold the memory that it needs. A route that needs more than the whole
// limit is admitted when it is alone.
func (p *pool) admit(route []*model) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	var idle []*model
	var needed, reclaimable int64
	mustLoad, othersBusy := false, false
	for _, m := range p.models {
		inRoute := slices.Contains(route, m)
		switch {
		case inRoute && m.users >= p.options.Queue:
			return refusef(http.StatusTooManyRequests, "Slow down: %d requests are under way", m.users)
		case m.pinned || !m.counted && !inRoute:
			continue
		case inRoute:
			mustLoad = mustLoad || !m.counted
		case m.users == 0:
			idle = append(idle, m)
			reclaimable += m.memory()
		default:
			othersBusy = true
		}
		needed += m.memory()
	}
	if mustLoad && othersBusy && needed-reclaimable > p.options.ModelRAM {
		return refusef(http.StatusTooManyRequests, "Slow down: other requests use all the memory for models")
	}
	slices.SortFunc(idle, func(a, b *model) int { return a.lastUse.Compare(b.lastUse) })
	for _, m := range idle {
		if needed > p.options.ModelRAM {
			_ = m.unload() // its memory is gone either way
			needed -= m.memory()
			for both := range p.chains {
				if slices.Contains(both[:], m) {
					delete(p.chains, both)
				}
			}
		}
	}
	for _, m := range route {
		m.users++
		m.counted = true
	}
	return nil
}

// users returns how many requests a model has under way.
func (p *pool) users(m *model) int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	return int64(m.users)
}

// memory returns the estimated bytes that a model takes now.
func (p *pool) memory(m *model) int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	if !m.counted {
		return 0
	}
	return m.memory()
}

// close unloads the models that have no users. Those of requests that outlasted the drain end with the process.
func (p *pool) close() (err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, m := range p.models {
		if m.users == 0 {
			err = errors.Join(err, m.unload())
		}
	}
	return err
}
