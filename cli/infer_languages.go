package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/jobreport"
	"nmtx/infer"
	"nmtx/internal/format/document"
	"nmtx/internal/language"
)

// langVariable stands for the target language in the paths of outputs.
const langVariable = "{lang}"

// targetLanguage is a language to translate into, with the files of the one or two models that lead there.
type targetLanguage struct {
	// code is as the user spelled it. It is empty if only a model is named.
	code   string
	models []string
	// lacksFormality says that --formality is for the job's other languages only.
	lacksFormality bool
}

func (s *inferSettings) modelFlags() []ucli.Flag {
	const category = "Model"
	return []ucli.Flag{
		unset("what the document declares",
			textFlag(category, "from", &s.from, "`LANGUAGE` of the input, such as en or pt-BR")),
		repeatedFlag(category, "to", &s.to,
			"`LANGUAGE` to translate into, or several with commas; a model that is not installed is fetched"),
		boolFlag(category, "offline", new(bool), "fetch no model"),
		input(unset(defaultModel+", unless languages are named",
			textFlag(category, "model", &s.model, "`FILE` that nmtx export wrote, or a pair such as en-pt"))),
	}
}

// findTargets returns each target language with its models. It fetches all that are missing before any is used.
func (s *inferSettings) findTargets(c *ucli.Context) ([]targetLanguage, error) {
	codes := strings.Fields(strings.ReplaceAll(strings.Join(s.to, ","), ",", " "))
	for _, path := range []string{s.job.Output, s.report.SummaryPath} {
		if len(codes) > 1 && path != "" && !strings.Contains(path, langVariable) {
			return nil, usageErrorf(c, "each language of --to needs its own file, so put %s in the name %s",
				langVariable, path)
		}
	}
	if s.model != "" && len(codes) > 1 {
		return nil, usageErrorf(c, "--model has one target language, and --to names %d", len(codes))
	}
	if s.check && s.model == "" {
		return s.targetsToCheck(c, codes)
	}
	if s.model != "" || s.from == "" && len(codes) == 0 {
		path, err := resolveModel(c, cmp.Or(s.model, defaultModel))
		return []targetLanguage{{code: strings.Join(codes, ""), models: []string{path}}}, err
	}
	codes, err := s.completeLanguages(c, codes)
	if err != nil {
		return nil, err
	}
	store, err := openCatalog(c)
	if err != nil {
		return nil, err
	}
	targets := make([]targetLanguage, len(codes))
	for i, code := range codes {
		route, err := store.Route(c.Context, s.from, code)
		if err != nil {
			return nil, err
		}
		targets[i].code = code
		for _, model := range route {
			targets[i].models = append(targets[i].models, model.Path)
		}
	}
	return targets, s.limitFormality(targets)
}

// limitFormality marks the targets whose models cannot choose a form of address, unless none can: that is an error,
// which the first of them gives.
func (s *inferSettings) limitFormality(targets []targetLanguage) error {
	if s.options.Formality == "" {
		return nil
	}
	has := make([]bool, len(targets))
	for i, target := range targets {
		model, err := infer.Defer(target.models, infer.Options{})
		if err != nil {
			return err
		}
		has[i] = model.HasFormality()
	}
	for i := range targets {
		targets[i].lacksFormality = !has[i] && slices.Contains(has, true)
	}
	return nil
}

// targetsToCheck is findTargets for a check, which fetches no model and needs none.
func (s *inferSettings) targetsToCheck(c *ucli.Context, codes []string) (targets []targetLanguage, err error) {
	if len(codes) == 0 {
		if strings.Contains(s.job.Output+s.report.SummaryPath, langVariable) {
			return nil, usageErrorf(c, "give --to for %s", langVariable)
		}
		if _, err := os.Stat(defaultModel); err == nil && s.from == "" {
			return []targetLanguage{{models: []string{defaultModel}}}, nil
		}
		codes = []string{""}
	}
	for _, code := range codes {
		targets = append(targets, targetLanguage{code: code})
	}
	return targets, nil
}

// completeLanguages takes the languages that no flag names from the documents, and returns the targets.
func (s *inferSettings) completeLanguages(c *ucli.Context, targets []string) (_ []string, err error) {
	asksDocuments := s.from == "" || len(targets) == 0
	readsStdin := len(s.job.Inputs) == 0 || slices.Contains(s.job.Inputs, "-")
	if readsStdin && (len(targets) > 1 || asksDocuments && document.IsFormat(s.job.InputFormat)) {
		if s.stdin, err = io.ReadAll(io.LimitReader(s.job.Stdin, document.MaxBytes+1)); err != nil {
			return nil, err
		}
		if len(s.stdin) > document.MaxBytes {
			return nil, fmt.Errorf("standard input has over %d MiB and is needed more than once; name a file",
				document.MaxBytes>>20)
		}
		s.job.Stdin = bytes.NewReader(s.stdin)
	}
	if !asksDocuments {
		return targets, nil
	}
	source, target, err := s.job.Languages(c.Context)
	s.from = cmp.Or(s.from, source)
	if len(targets) == 0 {
		targets = strings.Fields(target)
	}
	switch {
	case err != nil:
		return nil, err
	case s.from == "":
		return nil, usageErrorf(c, "the input declares no language, so give --from")
	case len(targets) == 0:
		return nil, usageErrorf(c, "the input declares no target language, so give --to")
	}
	return targets, nil
}

// aim checks that a model from one language to another has those that the user has named, and fits a job to its target.
func (s *inferSettings) aim(job *infer.Job, report *jobreport.Reporter, target targetLanguage, from, to string) error {
	differs := func(named, own string) bool { return named != "" && own != "" && language.Fit(named, own) == 0 }
	if differs(s.from, from) || differs(target.code, to) {
		return fmt.Errorf("%s translates from %s to %s; leave out --model to get a model by its languages",
			target.models[0], from, to)
	}
	code := cmp.Or(target.code, to)
	if code == "" && strings.Contains(job.Output+report.SummaryPath, langVariable) {
		return fmt.Errorf("%s names no target language for %s; give --to", target.models[0], langVariable)
	}
	if target.code != "" {
		job.TargetLang = language.Canonical(target.code)
	}
	if strings.Contains(job.Output, langVariable) {
		// Such a name stands for a layout, like locale/{lang}/app.po, whose folders a new language lacks.
		job.Output = strings.ReplaceAll(job.Output, langVariable, code)
		if !s.check {
			if err := os.MkdirAll(filepath.Dir(job.Output), 0o777); err != nil {
				return err
			}
		}
	}
	report.SummaryPath = strings.ReplaceAll(report.SummaryPath, langVariable, code)
	report.Attach(job)
	if s.stdin != nil {
		job.Stdin = bytes.NewReader(s.stdin)
	}
	return nil
}
