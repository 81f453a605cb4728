package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"nmtx/internal/runfolder"
	"nmtx/internal/tense/teach"
	"nmtx/internal/token/factor"
	"nmtx/models"
)

// Factor names files with a label for each source token: a line for each line of the source, and
// white space between the labels.
type Factor struct {
	Name string
	// Labels belongs to Options.Source, and ValidLabels to Options.ValidSource.
	Labels, ValidLabels string
}

// sortedByName returns a copy in the model's order, which does not depend on that of the flags.
func sortedByName(factors []Factor) []Factor {
	return slices.SortedFunc(slices.Values(factors), func(a, b Factor) int { return cmp.Compare(a.Name, b.Name) })
}

// checkFactors expects the factors to be sorted.
func (o *Options) checkFactors() error {
	for i, f := range o.Factors {
		if err := factor.CheckName(f.Name); err != nil {
			return err
		}
		switch {
		case i >= factor.Most:
			return fmt.Errorf("a model has at most %d factors", factor.Most)
		case f.Name == models.TenseFactor:
			return fmt.Errorf("--factor: the name %s belongs to --tense; choose another", f.Name)
		case i > 0 && f.Name == o.Factors[i-1].Name:
			return fmt.Errorf("--factor %s is given twice", f.Name)
		case o.Source == "":
			return errors.New("--factor needs a corpus: give --src and --tgt")
		case f.Labels == "":
			return fmt.Errorf("the factor %s needs its labels: give --factor %[1]s=FILE", f.Name)
		case (f.ValidLabels == "") != (o.ValidSource == ""):
			return fmt.Errorf("give both --valid-src and --valid-factor %s=FILE, or neither", f.Name)
		}
	}
	return nil
}

// chooseLabels gives a vocabulary to each of the user's factors, and then to the tense.
func (t *trainer) chooseLabels() ([]runfolder.Factor, error) {
	o := t.options
	var factors []runfolder.Factor
	for i, f := range o.Factors {
		labels := t.corpus.CommonestLabels(i, o.SourceVocab)
		if len(labels) == 0 {
			return nil, fmt.Errorf("%s gives no training word a label", f.Labels)
		}
		factors = append(factors, runfolder.Factor{Name: f.Name, Labels: labels})
	}
	if o.Tense {
		policy, err := teach.FindPolicy(o.TenseLabels)
		if err != nil {
			return nil, err
		}
		factors = append(factors, runfolder.Factor{Name: models.TenseFactor, Labels: policy.Labels()})
	}
	return factors, nil
}

// factorOrigins returns, for each of this run's factors, its number in init, or -1 if init lacks it.
// The run must have all of init's, and only fine-tuning may add some.
func (t *trainer) factorOrigins(init *runfolder.Checkpoint) ([]int, error) {
	o := t.options
	var inherited, own []string
	for _, f := range init.Header.Factors {
		inherited = append(inherited, f.Name)
	}
	for _, f := range o.Factors {
		own = append(own, f.Name)
	}
	if o.Tense {
		own = append(own, models.TenseFactor)
	}
	var origins []int
	for _, name := range own {
		origins = append(origins, slices.Index(inherited, name))
	}
	isDropped := func(name string) bool { return !slices.Contains(own, name) }
	if slices.ContainsFunc(inherited, isDropped) || len(own) > len(inherited) && !t.fineTunes {
		return nil, fmt.Errorf("--init: %s has the factors %v, and this run has %v", init.Path, inherited, own)
	}
	return origins, nil
}
