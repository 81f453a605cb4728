//go:build cgo

#include "calls.h"

#include <dlfcn.h>
#include <stddef.h>
#include <time.h>

static void *library;
static int is_open_mpi;
static nmtx_handle world, heartbeat, byte_type, float_type, double_type, sum_op, errors_return;
static void *in_place, *status_ignore;

enum { THREAD_FUNNELED = 1 };

// The functions of the MPI standard, without their "MPI_".
#define FUNCTIONS(F) \
	F(Init_thread) F(Finalize) F(Comm_rank) F(Comm_size) F(Comm_dup) F(Comm_set_errhandler) F(Error_string) \
	F(Ibcast) F(Ialltoallv) F(Iallgatherv) F(Iallreduce) F(Test)

#define DECLARE(name) static void *name;
FUNCTIONS(DECLARE)

// EITHER expands a call once for each kind of handle: CALL(type of a handle, its member of nmtx_handle).
#define EITHER(CALL) (is_open_mpi ? CALL(void *, pointer) : CALL(int, number))

// Open MPI's constants are the addresses of its objects. MPICH's are numbers that its ABI fixes.
static nmtx_handle constant(const char *open_mpi_object, int mpich_number) {
	if (is_open_mpi) return (nmtx_handle){.pointer = dlsym(library, open_mpi_object)};
	return (nmtx_handle){.number = mpich_number};
}

const char *nmtx_load(const char *path) {
	// Open MPI's plug-ins look for its symbols globally.
	library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
	if (library == NULL) return dlerror();
#define FIND(name) if ((name = dlsym(library, "MPI_" #name)) == NULL) return dlerror();
	FUNCTIONS(FIND)

	is_open_mpi = dlsym(library, "ompi_mpi_comm_world") != NULL;
	world = constant("ompi_mpi_comm_world", 0x44000000);
	byte_type = constant("ompi_mpi_byte", 0x4c00010d);
	float_type = constant("ompi_mpi_float", 0x4c00040a);
	double_type = constant("ompi_mpi_double", 0x4c00080b);
	sum_op = constant("ompi_mpi_op_sum", 0x58000003);
	errors_return = constant("ompi_mpi_errors_return", 0x54000001);
	in_place = (void *)(intptr_t)(is_open_mpi ? 1 : -1);
	status_ignore = (void *)(intptr_t)(is_open_mpi ? 0 : 1);
	return NULL;
}

int nmtx_init(int *rank, int *size) {
	int provided;
	int code = ((int (*)(int *, char ***, int, int *))Init_thread)(NULL, NULL, THREAD_FUNNELED, &provided);
#define RETURN_ERRORS(H, h) ((int (*)(H, H))Comm_set_errhandler)(world.h, errors_return.h)
#define RANK(H, h) ((int (*)(H, int *))Comm_rank)(world.h, rank)
#define SIZE(H, h) ((int (*)(H, int *))Comm_size)(world.h, size)
#define DUPLICATE(H, h) ((int (*)(H, H *))Comm_dup)(world.h, &heartbeat.h)
	if (code == 0) code = EITHER(RETURN_ERRORS);
	if (code == 0) code = EITHER(RANK);
	if (code == 0) code = EITHER(SIZE);
	if (code == 0) code = EITHER(DUPLICATE);
	return code;
}

int nmtx_finalize(void) { return ((int (*)(void))Finalize)(); }

void nmtx_explain(int code, char *text) {
	int length;
	((int (*)(int, char *, int *))Error_string)(code, text, &length);
}

int nmtx_broadcast(void *bytes, int count, int root, nmtx_handle *request) {
#define BROADCAST(H, h) ((int (*)(void *, int, H, int, H, H *))Ibcast)( \
	bytes, count, byte_type.h, root, world.h, &request->h)
	return EITHER(BROADCAST);
}

int nmtx_exchange(float *send, int *send_counts, int *send_starts,
	float *receive, int *receive_counts, int *receive_starts, nmtx_handle *request) {
#define EXCHANGE(H, h) ((int (*)(void *, int *, int *, H, void *, int *, int *, H, H, H *))Ialltoallv)( \
	send, send_counts, send_starts, float_type.h, \
	receive, receive_counts, receive_starts, float_type.h, world.h, &request->h)
	return EITHER(EXCHANGE);
}

int nmtx_gather(float *all, int *counts, int *starts, nmtx_handle *request) {
#define GATHER(H, h) ((int (*)(void *, int, H, void *, int *, int *, H, H, H *))Iallgatherv)( \
	in_place, 0, float_type.h, all, counts, starts, float_type.h, world.h, &request->h)
	return EITHER(GATHER);
}

int nmtx_sum(double *x, int count, int is_heartbeat, nmtx_handle *request) {
	nmtx_handle communicator = is_heartbeat ? heartbeat : world;
#define SUM(H, h) ((int (*)(void *, void *, int, H, H, H, H *))Iallreduce)( \
	in_place, x, count, double_type.h, sum_op.h, communicator.h, &request->h)
	return EITHER(SUM);
}

// MPI moves data only while it is asked. MPI_Wait would ask without a pause, and so take a core from the training.
int nmtx_poll(nmtx_handle *request, int naps, int *done) {
	enum { TESTS_BETWEEN_NAPS = 32 };
	const struct timespec nap = {.tv_nsec = 50000};
#define TEST(H, h) ((int (*)(H *, int *, void *))Test)(&request->h, done, status_ignore)
	for (;; naps--) {
		for (int i = 0; i < TESTS_BETWEEN_NAPS; i++) {
			int code = EITHER(TEST);
			if (code != 0 || *done) return code;
		}
		if (naps == 0) return 0;
		nanosleep(&nap, NULL);
	}
}
