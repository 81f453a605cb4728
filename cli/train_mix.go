package cli

import (
	"slices"
	"strconv"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/train"
)

func trainMixFlags(o *train.Options) []ucli.Flag {
	const mix = "Several corpora"
	return []ucli.Flag{
		namedInput(namedFlag(mix, "mix", "`NAME=FILE` with one more corpus, which is read as --corpus is",
			func(name, path string) { mixedNamed(o, name).Corpus = path })),
		namedInput(namedFlag(mix, "mix-src", "`NAME=FILE` with the source sentences of one more corpus",
			func(name, path string) { mixedNamed(o, name).Source = path })),
		namedInput(namedFlag(mix, "mix-tgt", "`NAME=FILE` with their translations",
			func(name, path string) { mixedNamed(o, name).Target = path })),
		namedInput(namedFlag(mix, "mix-factor", "`NAME=FILE` with their labels, where NAME is CORPUS.FACTOR",
			func(name, path string) {
				corpus, factor, _ := strings.Cut(name, ".")
				mixedNamed(o, corpus).Labels[factor] = path
			})),
		&ucli.StringSliceFlag{
			Category: mix,
			Name:     "weight",
			Usage:    "`NAME=TIMES` that an epoch goes over a corpus, such as news=0.1; the first is named main",
			Action:   func(c *ucli.Context, values []string) error { return setWeights(c, o, values) },
		},
	}
}

// mixedNamed returns one of o's further corpora, and adds it if it is new.
func mixedNamed(o *train.Options, name string) *train.Mixed {
	i := slices.IndexFunc(o.Mix, func(m train.Mixed) bool { return m.Name == name })
	if i < 0 {
		i = len(o.Mix)
		o.Mix = append(o.Mix, train.Mixed{Name: name, Labels: map[string]string{}})
	}
	return &o.Mix[i]
}

func setWeights(c *ucli.Context, o *train.Options, values []string) error {
	o.Weights = map[string]float64{}
	for _, value := range values {
		name, number, _ := strings.Cut(value, "=")
		weight, err := strconv.ParseFloat(number, 64)
		if _, isRepeated := o.Weights[name]; err != nil || isRepeated {
			return usageErrorf(c, "--weight is %q; it must be NAME=TIMES, such as main=2, once for each name", value)
		}
		o.Weights[name] = weight
	}
	return nil
}
