package kernel

import "time"

const peakRound = 48

type peakJob func(n int)

func (p peakJob) Do(_, _ int) { p(peakRounds) }

const peakRounds = 10_000

// Peak measures the floating-point operations per second that the engine's threads reach with no
// memory traffic, which no product can pass. It returns 0 if the path cannot tell.
func (e *Engine) Peak(bf16 bool, duration time.Duration) float64 {
	job, perLane := peakJob(e.peak), 2
	if bf16 {
		job, perLane = e.pairPeak, 4
	}
	if job == nil {
		return 0
	}
	tasks, start := 0, time.Now()
	for ; tasks == 0 || time.Since(start) < duration; tasks += 4 * e.threads {
		e.Run(job, 4*e.threads)
	}
	return float64(tasks) * peakRounds * peakRound * float64(e.lanes*perLane) / time.Since(start).Seconds()
}
