package comparecmd

import (
	"fmt"
	"math"
)

// chart is the validation BLEU after each epoch. The losses differ in scale, so they cannot share an axis.
type chart struct {
	Curves         []curve
	XTicks, YTicks []tick
	// Switch is where pre-training ends. It is negative if there is none.
	Switch float64
}

type curve struct{ Title, Points, Colour string }

type tick struct {
	At    float64
	Label int
}

// The plot's size within the picture of report.html.
const plotWidth, plotHeight = 600, 260

// colours are Okabe and Ito's, which the colour-blind can tell apart.
var colours = []string{"#555555", "#e69f00", "#56b4e9", "#cc79a7", "#009e73"}

func newChart(rows []*row, pretrainEpochs int) (c chart) {
	low, high, epochs := math.Inf(1), math.Inf(-1), len(rows[baselineRow].log)
	for _, r := range rows {
		for _, v := range r.log {
			if v.ValidBLEU != nil { // nmtx train may have made the epoch, without --valid-bleu
				low, high = min(low, *v.ValidBLEU), max(high, *v.ValidBLEU)
			}
		}
	}
	if low > high {
		return chart{Switch: -1}
	}
	step := max(math.Ceil((high-low)/6), 1)
	low, high = math.Floor(low/step)*step, (math.Floor(high/step)+1)*step
	x := func(epoch int) float64 { return math.Round(plotWidth * float64(epoch-1) / float64(max(epochs-1, 1))) }
	y := func(bleu float64) float64 { return math.Round(plotHeight * (high - bleu) / (high - low)) }
	for bleu := low; bleu <= high; bleu += step {
		c.YTicks = append(c.YTicks, tick{y(bleu), int(bleu)})
	}
	for epoch := 1; epoch <= epochs; epoch += 1 + epochs/20 {
		c.XTicks = append(c.XTicks, tick{x(epoch), epoch})
	}
	for _, r := range rows {
		points := ""
		for i, v := range r.log {
			if v.ValidBLEU != nil {
				points += fmt.Sprint(x(i+1), ",", y(*v.ValidBLEU), " ")
			}
		}
		if points != "" {
			c.Curves = append(c.Curves, curve{r.Title, points, colours[len(c.Curves)%len(colours)]})
		}
	}
	c.Switch = x(pretrainEpochs)
	return c
}
