package ranks

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"nmtx/internal/cluster/mpi"
	"nmtx/internal/field"
	"nmtx/internal/kernel"
)

// Identity is what all the ranks of a job must have in common, besides their build of nmtx and their kernels.
type Identity struct {
	// Settings spells the options that decide the weights.
	Settings map[field.Name]string
	// Files lists the inputs, which must have the same content.
	Files []string
}

// report is a rank's Identity as it is sent, with fingerprints in place of the files.
type report struct {
	Identity
	Build, Kernels string
}

// checkAgreement returns, on every rank, an error for the first rank that differs from rank 0.
func checkAgreement(world *mpi.World, id Identity) error {
	executable, _ := os.Executable() // without one, only the other parts are compared
	own := report{Identity: Identity{Settings: id.Settings}, Build: fingerprint(executable)}
	for _, path := range id.Files {
		own.Files = append(own.Files, fingerprint(path))
	}
	if engine, err := kernel.New(os.Getenv(kernel.PathVariable), 1); err == nil {
		own.Kernels = fmt.Sprintf("%s (bfloat16: %v)", engine.Path(), engine.HasBF16())
		engine.Close()
	}
	message, _ := json.Marshal(own) // it holds only strings
	var first report
	for rank, message := range world.Collect(message) {
		var other report
		_ = json.Unmarshal(message, &other)
		if rank == 0 {
			first = other
		}
		if difference := other.differenceFrom(first); difference != nil {
			return cmp.Or(world.Err(),
				field.Errorf("%s: rank %d is not as rank 0: it has %w", field.Name("MPI"), rank, difference))
		}
	}
	return world.Err()
}

func (r report) differenceFrom(first report) error {
	if r.Build != first.Build {
		return field.Errorf("another build of nmtx; give every machine the same file")
	}
	if r.Kernels != first.Kernels {
		return field.Errorf("the kernels %s, not %s; set %s to ones that all the CPUs have",
			r.Kernels, first.Kernels, kernel.PathVariable)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(r.Settings)), slices.Sorted(maps.Keys(first.Settings))) {
		if r.Settings[name] != first.Settings[name] {
			return field.Errorf("%s %s (not %s); give all the same options",
				name, cmp.Or(r.Settings[name], "unset"), cmp.Or(first.Settings[name], "unset"))
		}
	}
	if !slices.Equal(r.Files, first.Files) {
		return field.Errorf("another corpus, or none at that path; give every machine the same files")
	}
	return nil
}

// A fingerprint hashes all of a small file. Of a large one it hashes that many evenly spaced probes of probeBytes.
const (
	probes     = 128
	probeBytes = 1 << 20
)

// fingerprint identifies a file's size and content. It is "" for anything but a readable regular file.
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
