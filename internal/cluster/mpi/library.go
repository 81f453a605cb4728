package mpi

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"nmtx/internal/cluster/launcher"
	"nmtx/internal/field"
)

// LibraryVariable names the environment variable that gives the path of the MPI library.
const LibraryVariable = "NMTX_MPI_LIB"

// The names of each family's library. Debian calls MPICH's libmpich, and others libmpi.
var (
	openMPINames = []string{"libmpi.so.40"}
	mpichNames   = []string{"libmpich.so.12", "libmpi.so.12"}
)

// candidates lists the libraries to try, of the family that the launcher belongs to: first in folder, unless that
// is "", and then wherever the system looks.
func candidates(getenv func(string) string, folder string) []string {
	if path := getenv(LibraryVariable); path != "" {
		return []string{path}
	}
	var names []string
	switch variables, _ := launcher.Find(getenv); variables {
	case launcher.OpenMPI:
		names = openMPINames
	case launcher.PMI:
		names = mpichNames
	default:
		names = slices.Concat(openMPINames, mpichNames)
	}
	if folder == "" {
		return names
	}
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return append(paths, names...)
}

// besideLauncher returns the folder of libraries that belongs to the mpirun on the PATH, as in a conda environment.
func besideLauncher() string {
	mpirun, err := exec.LookPath("mpirun")
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(mpirun), "..", "lib")
}

func loadLibrary() (path string, err error) {
	for _, path = range candidates(os.Getenv, besideLauncher()) {
		err = load(path)
		if err == nil {
			return path, nil
		}
	}
	return "", field.Errorf("%s found no MPI library (%w); install Open MPI or MPICH, as by "+
		"apt install openmpi-bin or conda install -c conda-forge openmpi, or give its path in %s",
		field.Name("MPI"), err, LibraryVariable)
}
