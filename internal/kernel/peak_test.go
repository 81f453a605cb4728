package kernel

import "testing"

func TestPeakIsKnownWhereThereIsAssembly(t *testing.T) {
	for _, p := range paths() {
		e := newEngine(t, p.name, 1)
		if known := e.Peak(false, 1) > 0; known != (p.name != "go") {
			t.Errorf("%s: known is %v", p.name, known)
		}
		if known := e.Peak(true, 1) > 0; known != (p.name == "avx512" && e.HasBF16()) {
			t.Errorf("%s in bfloat16: known is %v", p.name, known)
		}
	}
}
