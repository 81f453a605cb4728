// The few MPI calls that nmtx makes, for a library that is loaded at run time.
// Each returns MPI's error code, which is 0 for success.

#include <stdint.h>

// A handle is a pointer in Open MPI and an int in MPICH, so it needs room for either.
typedef union {
	void *pointer;
	int number;
} nmtx_handle;

// nmtx_load returns NULL, or why the library cannot be used.
const char *nmtx_load(const char *path);

int nmtx_init(int *rank, int *size);
int nmtx_finalize(void);
// nmtx_explain needs room for NMTX_ERROR_BYTES.
#define NMTX_ERROR_BYTES 1024
void nmtx_explain(int code, char *text);

// These start a collective. Their buffers must stay in place until nmtx_poll has found the request done.
int nmtx_broadcast(void *bytes, int count, int root, nmtx_handle *request);
int nmtx_exchange(float *send, int *send_counts, int *send_starts,
	float *receive, int *receive_counts, int *receive_starts, nmtx_handle *request);
int nmtx_gather(float *all, int *counts, int *starts, nmtx_handle *request);
// nmtx_sum has a second communicator for the heartbeat, whose collectives keep no order with the others.
int nmtx_sum(double *x, int count, int is_heartbeat, nmtx_handle *request);

// nmtx_poll drives a request until it is done or has had so many naps.
int nmtx_poll(nmtx_handle *request, int naps, int *done);
