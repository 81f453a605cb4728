package fused

import (
	"sync"
	"time"

	"nmtx/internal/kernel"
)

// Profile adds up where the runs of a program spend their time. Its methods do nothing if it is nil.
type Profile struct {
	mu sync.Mutex
	// OperatorSeconds holds the time in each kind of operator.
	OperatorSeconds map[string]float64 `json:"operator_seconds"`
	// ProductSeconds is the threads' time in int8 products, which is a part of the operators'.
	ProductSeconds float64 `json:"product_seconds"`
	// Multiplications counts those of the products, with any that were skipped for a factor of zero.
	Multiplications int64 `json:"multiplications"`
	// PeakRate is the most multiplications per second that one thread can do. Program.Close measures it,
	// which takes PeakSeconds.
	PeakRate    float64 `json:"peak_multiplications_per_second"`
	PeakSeconds float64 `json:"peak_seconds"`
}

// measurePeak keeps the best of many short trials, since anything else that runs can only slow one down.
func (p *Profile) measurePeak(w *kernel.Worker) {
	if p == nil {
		return
	}
	start := time.Now()
	for range 100 {
		p.PeakRate = max(p.PeakRate, w.Int8Peak())
	}
	p.PeakSeconds = time.Since(start).Seconds()
}

func (p *Profile) now() (t time.Time) {
	if p != nil {
		t = time.Now()
	}
	return t
}

func (p *Profile) addOperator(kind string, start time.Time) {
	if p == nil {
		return
	}
	seconds := time.Since(start).Seconds()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.OperatorSeconds == nil {
		p.OperatorSeconds = map[string]float64{}
	}
	p.OperatorSeconds[kind] += seconds
}

func (p *Profile) addProduct(multiplications int, start time.Time) {
	if p == nil {
		return
	}
	seconds := time.Since(start).Seconds()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ProductSeconds += seconds
	p.Multiplications += int64(multiplications)
}
