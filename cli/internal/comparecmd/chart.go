package comparecmd

import (
	"fmt"
	"math"
)

// chart is the validation BLEU after each epoch. The losses differ in scale, so they cannot share an axis.
type chart struct {
	Curves         []curve
	XTicks, YTicks []tick
	// Switch is the x at which pre-training ends. It is negative if there is none.
	Switch float64
}

// curve is an SVG polyline.
type curve struct{ Title, Points, Colour string }

// tick is a label at a coordinate of its axis.
type tick struct {
	At    float64
	Label int
}

// The plot's size within the picture of report.html.
const plotWidth, plotHeight = 600, 260

// colours are Okabe and Ito's, which the colour-blind can tell apart.
var colours = []string{"#555555", "#e69f00", "#56b4e9", "#cc79a7", "#009e73"}

// An axis has about this many intervals between its ticks, at most.
const yIntervals, xIntervals = 6, 20

// newChart draws a curve for each row that has a log.
func newChart(rows []*row, pretrainEpochs int) chart {
	lowest, highest := bleuRange(rows)
	if lowest > highest {
		return chart{Switch: -1}
	}
	// The axis of BLEU starts and ends at a tick, and its ticks are whole numbers.
	step := max(math.Ceil((highest-lowest)/yIntervals), 1)
	bottom := math.Floor(lowest/step) * step
	top := (math.Floor(highest/step) + 1) * step
	epochs := 0
	for _, r := range rows {
		epochs = max(epochs, len(r.log))
	}
	x := func(epoch int) float64 { return math.Round(plotWidth * float64(epoch-1) / float64(max(epochs-1, 1))) }
	y := func(bleu float64) float64 { return math.Round(plotHeight * (top - bleu) / (top - bottom)) }

	c := chart{Switch: x(pretrainEpochs)}
	for bleu := bottom; bleu <= top; bleu += step {
		c.YTicks = append(c.YTicks, tick{At: y(bleu), Label: int(bleu)})
	}
	for epoch := 1; epoch <= epochs; epoch += 1 + epochs/xIntervals {
		c.XTicks = append(c.XTicks, tick{At: x(epoch), Label: epoch})
	}
	for _, r := range rows {
		points := ""
		for i, v := range r.log {
			if v.ValidBLEU != nil {
				points += fmt.Sprintf("%v,%v ", x(i+1), y(*v.ValidBLEU))
			}
		}
		if points != "" {
			colour := colours[len(c.Curves)%len(colours)]
			c.Curves = append(c.Curves, curve{Title: r.Title, Points: points, Colour: colour})
		}
	}
	return c
}

// bleuRange returns the extremes of all the rows' validation BLEU. If there is none, lowest is above highest.
func bleuRange(rows []*row) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for _, r := range rows {
		for _, v := range r.log {
			if v.ValidBLEU != nil { // nmtx train may have made the epoch, without --valid-bleu
				lowest = min(lowest, *v.ValidBLEU)
				highest = max(highest, *v.ValidBLEU)
			}
		}
	}
	return lowest, highest
}
