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
	return e.rate(job, e.lanes*flopsPerLane, duration)
}

// Int8Peak is Peak for products of bytes, in multiply-accumulates per second.
func (e *Engine) Int8Peak(duration time.Duration) float64 {
	if e.inference == nil {
		return 0
	}
	return e.rate(e.inference.int8Peak, 4*e.inference.int8Lanes, duration)
}

// rate returns the operations per second of a loop in which each vector multiplication counts as perVector.
func (e *Engine) rate(job peakJob, perVector int, duration time.Duration) float64 {
	if job == nil {
		return 0
	}
	tasks := 0
	start := time.Now()
	for tasks == 0 || time.Since(start) < duration {
		e.Run(job, 4*e.threads)
		tasks += 4 * e.threads
	}
	return float64(tasks) * peakRounds * peakRound * float64(perVector) / time.Since(start).Seconds()
}
