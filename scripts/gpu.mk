# make gpu-check packs build/gpu-check.tar.xz, which checks WebGPU against the CPU on a Linux machine that has neither
# Go nor a network. It takes Firefox's en-pt model from the folder NMTX_FIREFOX, and else fetches it.
# GPU_CHECK_TEXT names the English lines to translate; a few hundred give steadier times than the default.
.PHONY: gpu-check gpu-check-lavapipe

GPU_CHECK_TEXT ?= scripts/gpu/text.en

gpu-check: runtime $(LAVAPIPE)
	scripts/gpu/bundle.sh $(NMTX) $(LAVAPIPE)/lib/libvulkan.so.1 $(GPU_CHECK_TEXT) build

# The bundle's check, on a Vulkan driver that computes on the CPU. Its times say nothing about a GPU.
gpu-check-lavapipe: gpu-check
	rm -rf build/gpu-check && tar -C build -xf build/gpu-check.tar.xz
	VK_DRIVER_FILES=$$(echo $(LAVAPIPE)/share/vulkan/icd.d/*.json) LD_LIBRARY_PATH=$(LAVAPIPE)/lib \
		build/gpu-check/check.sh
