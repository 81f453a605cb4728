package mpi

import (
	"path/filepath"
	"slices"
	"testing"
)

// Package cli tests the collectives, by training on the real libraries.

func TestTheLibraryIsOfTheLaunchersFamily(t *testing.T) {
	for _, c := range []struct {
		variable, folder string
		want             []string
	}{
		{"OMPI_COMM_WORLD_SIZE", "lib", []string{filepath.Join("lib", "libmpi.so.40"), "libmpi.so.40"}},
		{"PMI_SIZE", "", []string{"libmpich.so.12", "libmpi.so.12"}},
		{"SLURM_STEP_NUM_TASKS", "", []string{"libmpi.so.40", "libmpich.so.12", "libmpi.so.12"}},
		{LibraryVariable, "lib", []string{"2"}},
	} {
		getenv := func(name string) string { return map[string]string{c.variable: "2"}[name] }
		if got := candidates(getenv, c.folder); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.variable, got, c.want)
		}
	}
}
