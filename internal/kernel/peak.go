package kernel

import "time"

const (
	peakRound  = 48     // the number of vector multiplications in one round of the assembly's loop
	peakRounds = 10_000 // the number of rounds in one task
)

// peakJob runs a path's loop of multiplications as a Job.
type peakJob func(rounds int)

func (p peakJob) Do(_, _ int) { p(peakRounds) }

// Peak measures the floating-point operations per second that the engine's threads reach with no
// memory traffic, an upper bound for any product. It returns 0 if the path has no such loop.
func (e *Engine) Peak(bf16 bool, duration time.Duration) float64 {
	job := peakJob(e.peak)
	flopsPerLane := 2 // a multiplication and an addition
	if bf16 {
		job = e.bf16Peak
		flopsPerLane = 4
	}
	if job == nil {
		return 0
	}
	tasks := 0
	start := time.Now()
	for tasks == 0 || time.Since(start) < duration {
		e.Run(job, 4*e.threads)
		tasks += 4 * e.threads
	}
	flops := float64(tasks) * peakRounds * peakRound * float64(e.lanes*flopsPerLane)
	return flops / time.Since(start).Seconds()
}

// Int8Peak measures, for a fraction of a millisecond, the products of bytes that the worker's thread can add up in a
// second with no memory traffic. It returns 0 if the path has no such loop.
func (w *Worker) Int8Peak() float64 {
	k := w.inference
	if k.int8Peak == nil {
		return 0
	}
	start := time.Now()
	k.int8Peak(peakRounds)
	return peakRounds * peakRound * 4 * float64(k.int8Lanes) / time.Since(start).Seconds()
}
