// Package launcher reads what mpirun or srun tells a process about the others that it has started.
package launcher

import (
	"errors"
	"strconv"
)

// Variables names the environment variables that hold a process's rank, from 0, and the number of ranks.
type Variables struct{ Rank, Size string }

// The variables of each launcher.
var (
	OpenMPI = Variables{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}
	// PMI are those of MPICH and Intel MPI, and of srun --mpi=pmi2.
	PMI = Variables{"PMI_RANK", "PMI_SIZE"}
	// Srun cannot use SLURM_NTASKS, since a batch script has that too and runs only once.
	Srun = Variables{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}
)

// Find returns the variables of the launcher that has started this process, if one has.
func Find(getenv func(string) string) (v Variables, launched bool) {
	for _, v := range []Variables{OpenMPI, PMI, Srun} {
		if getenv(v.Size) != "" {
			return v, true
		}
	}
	return Variables{}, false
}

// Process returns this process's rank, and the number of ranks. Without a launcher it is alone.
func Process(getenv func(string) string) (rank, size int) {
	v, _ := Find(getenv)
	rank, _ = strconv.Atoi(getenv(v.Rank))
	size, _ = strconv.Atoi(getenv(v.Size))
	return rank, max(size, 1)
}

// ErrTold is the error of a rank whose fault another rank has reported.
var ErrTold = errors.New("another rank has said why this job fails")
