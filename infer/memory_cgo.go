//go:build cgo

package infer

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim_heap(void) { malloc_trim(0); }
#else
static void trim_heap(void) {}
#endif
*/
import "C"

// trimHeap returns the free pages of C's heap to the system. ONNX Runtime leaves several copies of a model there
// as it loads one, and its searches take their memory from elsewhere.
func trimHeap() { C.trim_heap() }
