package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"nmtx/internal/cluster/mpi"
	"nmtx/internal/kernel"
	"nmtx/internal/runfolder"
	"nmtx/models/arch"
)

// identity is what all the ranks of a job must have in common.
type identity struct {
	Build, Kernels, Corpus string
	Settings               runfolder.Settings
	// Job has the other flags that bear on the weights.
	Job string
}

// checkAgreement returns, on every rank, an error for the first one that is not as rank 0 is.
func checkAgreement(world *mpi.World, o Options) error {
	own, _ := json.Marshal(identify(o)) // an option that is NaN leaves nothing to compare, and is refused later
	var first identity
	for rank, message := range world.Collect(own) {
		var other identity
		_ = json.Unmarshal(message, &other)
		if rank == 0 {
			first = other
		}
		if difference := other.differenceFrom(first); difference != "" {
			return cmp.Or(world.Err(), fmt.Errorf("--mpi: rank %d is not as rank 0: it has %s", rank, difference))
		}
	}
	return world.Err()
}

func (i identity) differenceFrom(first identity) string {
	switch {
	case i.Build != first.Build:
		return "another build of nmtx; give every machine the same file"
	case i.Kernels != first.Kernels:
		return fmt.Sprintf("the kernels %s, not %s; set %s to ones that all the CPUs have",
			i.Kernels, first.Kernels, kernel.PathVariable)
	case i.Settings != first.Settings:
		return strings.Join(runfolder.Differences(i.Settings, first.Settings), ", ") + "; give all the same flags"
	case i.Job != first.Job:
		return fmt.Sprintf("%s, not %s; give all the same flags", i.Job, first.Job)
	case i.Corpus != first.Corpus:
		return "another corpus, or none at that path; give every machine the same files"
	}
	return ""
}

func identify(o Options) identity {
	o.Factors = sortedByName(o.Factors)
	o.Mix = sortedCorpora(o.Mix)
	executable, _ := os.Executable() // without one, only the other parts are compared
	i := identity{
		Build:    fingerprint(executable),
		Settings: runfolder.Settings{Model: arch.Settings(o.Model), Recipe: o.stored(), Weights: o.storedWeights()},
		Job: fmt.Sprintf(
			"--init %q --no-fine-tuning=%t --preset %q --epochs %d --steps %d --patience %d --precision %s",
			o.Init, o.NoFineTuning, o.Preset, o.Epochs, o.Steps, o.Patience, o.Precision),
	}
	if engine, err := kernel.New(os.Getenv(kernel.PathVariable), 1); err == nil {
		i.Kernels = fmt.Sprintf("%s (bfloat16: %v)", engine.Path(), engine.HasBF16())
		engine.Close()
	}
	paths := []string{o.Vectors}
	for _, files := range o.textFiles() {
		paths = append(paths, files.Paths()...)
	}
	table, _ := json.Marshal(o.Table)
	i.Corpus = string(table) + o.Encoding
	for _, path := range paths {
		i.Corpus += " " + fingerprint(path)
	}
	return i
}

// A fingerprint reads all of a file up to so many probes of probeBytes, and of a larger one as many, evenly spread.
const (
	probes     = 128
	probeBytes = 1 << 20
)

// fingerprint stands for a file's size and content. It is "" for what is no regular file that can be read.
func fingerprint(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	for at := int64(0); at < info.Size(); at += max(info.Size()/probes, probeBytes) {
		if _, err := io.Copy(digest, io.NewSectionReader(file, at, probeBytes)); err != nil {
			return ""
		}
	}
	return fmt.Sprintf("%d:%x", info.Size(), digest.Sum(nil))
}
