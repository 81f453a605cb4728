package kernel

import "golang.org/x/sys/cpu"

// highHalves is the mask with which the AVX2 tiles take a pair of bfloat16 numbers apart.
var highHalves = [8]uint32{high, high, high, high, high, high, high, high} //nolint:unused // the assembly reads it

const high = 0xffff0000 //nolint:unused // see highHalves

// lowBytes is the shuffle with which AVX2 gathers the low byte of each lane, in both halves of a register.
var lowBytes = [32]byte{0, 4, 8, 12, 16: 0, 4, 8, 12} //nolint:unused // the assembly reads it

// ones is the factor with which AVX2 adds pairs of 16-bit sums into 32 bits.
var ones = [16]int16{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1} //nolint:unused // the assembly reads it

// evenOnes is the factor with which AVX2 widens only the first of each pair.
var evenOnes = [8]int32{1, 1, 1, 1, 1, 1, 1, 1} //nolint:unused // the assembly reads it

func nativePaths() []path {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := path{
		name: "avx2", routines: routinesAVX2, tiles: tilesAVX2, width: 16, depth: 512,
		transpose8: transposeAVX2, peak: peakAVX2, sparse: sparseAVX2, inference: &inferenceAVX2,
	}
	// Emulated bfloat16 is slower than float32. It lets that arithmetic be tested on CPUs that lack it.
	emulated := avx2
	emulated.name, emulated.bf16Tiles = "avx2-emulate-bf16", tilesAVX2BF16
	emulated.slowBF16 = true
	if !cpu.X86.HasAVX512F {
		return []path{avx2, emulated}
	}
	avx512 := path{
		name: "avx512", routines: routinesAVX512, tiles: tilesAVX512, width: 64, depth: 256,
		transpose8: transposeAVX2, peak: peakAVX512, sparse: sparseAVX512, inference: &inferenceAVX2,
	}
	if cpu.X86.HasAVX512VNNI {
		avx512.inference = &inferenceAVX512
	}
	if cpu.X86.HasAVX512BF16 {
		avx512.bf16Tiles, avx512.bf16Peak = tilesAVX512BF16, peakAVX512BF16
		// Intel's cores with AMX run VDPBF16PS at a fraction of the rate of their float32 multiplications.
		avx512.slowBF16 = cpu.X86.HasAMXBF16
	}
	if hasAMX() {
		return []path{withAMX(avx512), avx512, avx2, emulated}
	}
	return []path{avx512, avx2, emulated}
}
