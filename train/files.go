package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/train/internal/dataset"
)

// MainCorpus is the name, in Options.Weights, of the corpus in Options.Source and Target, or Corpus.
const MainCorpus = "main"

const maxCorpora = 64

// Mixed is a further training corpus: either Source and Target, or one Corpus, as in Options.
type Mixed struct {
	Name           string
	Source, Target string
	Corpus         string
	// Labels has a file for each of Options.Factors, by its name.
	Labels map[string]string
}

// Factor names files with a label for each source token: a line for each line of the source, and
// white space between the labels.
type Factor struct {
	Name string
	// Labels belongs to Options.Source, and ValidLabels to Options.ValidSource.
	Labels, ValidLabels string
}

// sortFiles sorts copies of Factors and Mix by name, so that the order in which they were given changes nothing.
func (o *Options) sortFiles() {
	o.Factors = slices.Clone(o.Factors)
	slices.SortFunc(o.Factors, func(a, b Factor) int { return cmp.Compare(a.Name, b.Name) })
	o.Mix = slices.SortedFunc(slices.Values(o.Mix), func(a, b Mixed) int { return cmp.Compare(a.Name, b.Name) })
}

func (o *Options) factorNames() (names []string) {
	for _, f := range o.Factors {
		names = append(names, f.Name)
	}
	return names
}

// corpora lists the training corpora, the main one first.
func (o *Options) corpora() (corpora []dataset.Corpus) {
	main := Mixed{Name: MainCorpus, Source: o.Source, Target: o.Target, Corpus: o.Corpus, Labels: map[string]string{}}
	for _, f := range o.Factors {
		main.Labels[f.Name] = f.Labels
	}
	for _, m := range append([]Mixed{main}, o.Mix...) {
		files := corpus.Files{Source: m.Source, Target: m.Target, Table: m.Corpus}
		for _, f := range o.Factors {
			files.Labels = append(files.Labels, m.Labels[f.Name])
		}
		corpora = append(corpora, dataset.Corpus{Name: m.Name, Files: files, Weight: cmp.Or(o.Weights[m.Name], 1)})
	}
	corpora[0].Files.MoreTables = o.MoreCorpus
	return corpora
}

// expandFolders replaces any folders in Corpus and MoreCorpus by the files in them.
func (o *Options) expandFolders() error {
	if o.Corpus == "" {
		return require(o.MoreCorpus == nil, "%s needs %s", name("MoreCorpus"), name("Corpus"))
	}
	files, err := corpus.Tables(append([]string{o.Corpus}, o.MoreCorpus...)...)
	o.Corpus, o.MoreCorpus = files.Table, files.MoreTables
	return err
}

func (o *Options) validationFiles() corpus.Files {
	files := corpus.Files{Source: o.ValidSource, Target: o.ValidTarget, Table: o.ValidCorpus}
	for _, f := range o.Factors {
		files.Labels = append(files.Labels, f.ValidLabels)
	}
	return files
}

// spellWeights returns the value of runfolder.Settings.Weights.
func (o *Options) spellWeights() string {
	corpora := o.corpora()
	if len(corpora) == 1 && corpora[0].Weight == 1 {
		return ""
	}
	var spelled []string
	for _, c := range corpora {
		spelled = append(spelled, fmt.Sprintf("%s=%v", c.Name, c.Weight))
	}
	return strings.Join(spelled, " ")
}

// checkPaths refuses files that do not go together.
func (o *Options) checkPaths() error {
	source, target, table := name("Source"), name("Target"), name("Corpus")
	validSource, validTarget := name("ValidSource"), name("ValidTarget")
	hasValidLines := o.ValidSource != "" || o.ValidTarget != ""
	hasTable := o.Corpus != "" || o.ValidCorpus != ""
	mixesTable := slices.ContainsFunc(o.Mix, func(m Mixed) bool { return m.Corpus != "" })
	hasOtherFiles := hasValidLines || hasTable || len(o.Mix) > 0 || len(o.Factors) > 0
	asksForBlocks := o.Blocks != nil && *o.Blocks || o.spellWeights() != ""
	return cmp.Or(
		require(o.Run != "", "%s is empty; name a folder", name("Run")),
		require(o.Corpus == "" || o.Source+o.Target == "", "give %s or %s and %s, not both", table, source, target),
		require(o.ValidCorpus == "" || !hasValidLines,
			"give %s or %s and %s, not both", name("ValidCorpus"), validSource, validTarget),
		require((o.Source == "") == (o.Target == ""),
			"give both %s and %s, or %s for one file with both languages", source, target, table),
		require((o.ValidSource == "") == (o.ValidTarget == ""),
			"give both %s and %s, or neither", validSource, validTarget),
		require(!o.usesSample() || !hasOtherFiles && !asksForBlocks,
			"validation files, factors, blocks and mixing need a corpus: give %s and %s, or %s", source, target, table),
		require(o.Table == Table{} || hasTable || mixesTable,
			"columns, a header, a delimiter and a format belong to %s, which is not given", table),
		require(len(o.Factors) == 0 || !hasTable,
			"%s goes line by line with %s; give %[2]s and %s in place of %s", name("Factors"), source, target, table),
	)
}

func (o *Options) checkFactors() error {
	factors := name("Factors")
	for i, f := range o.Factors {
		err := cmp.Or(
			factor.CheckName(f.Name),
			require(i < factor.Most, "a model has at most %d factors", factor.Most),
			require(f.Name != models.TenseFactor,
				"%s: the name %s belongs to %s; choose another", factors, f.Name, name("Tense")),
			require(slices.Index(o.factorNames(), f.Name) == i, "%s %s is given twice", factors, f.Name),
			require(f.Labels != "", "the factor %s needs its labels: give %s %[1]s=FILE", f.Name, factors),
			require((f.ValidLabels == "") == (o.ValidSource == ""),
				"give both %s and %s %s=FILE, or neither", name("ValidSource"), name("Factor.ValidLabels"), f.Name),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) checkMix() error {
	faults := []error{require(len(o.Mix) < maxCorpora, "a run mixes at most %d corpora", maxCorpora)}
	names, factors := []string{MainCorpus}, slices.Sorted(slices.Values(o.factorNames()))
	source, target := name("Mixed.Source"), name("Mixed.Target")
	for _, m := range o.Mix {
		isLines := m.Source != "" && m.Target != "" && m.Corpus == ""
		isTable := m.Source == "" && m.Target == "" && m.Corpus != ""
		faults = append(faults,
			require(!slices.Contains(names, m.Name), "%s: the name %q is taken; choose another", name("Mix"), m.Name),
			require(isLines || isTable,
				"give the corpus %s either %s, or both %s and %s", m.Name, name("Mixed.Corpus"), source, target),
			require(isLines || len(factors) == 0, "%s goes line by line with a source; give the corpus %s %s and %s",
				name("Factors"), m.Name, source, target),
			require(slices.Equal(slices.Sorted(maps.Keys(m.Labels)), factors),
				"the corpus %s needs %s %[1]s.FACTOR=FILE for just the factors %[3]v",
				m.Name, name("Mixed.Labels"), factors),
		)
		names = append(names, m.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(o.Weights)) {
		weight := o.Weights[key]
		faults = append(faults,
			require(slices.Contains(names, key), "%s names %s; the corpora are %v", name("Weights"), key, names),
			require(weight >= 1e-6 && weight <= 1000,
				"%s %s is %v; it must be from 0.000001 to 1000", name("Weights"), key, weight),
		)
	}
	return cmp.Or(faults...)
}
