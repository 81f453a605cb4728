// Package ortlib finds and installs the ONNX Runtime shared library, without loading it.
//
// The library comes from Microsoft's npm package onnxruntime-node, and is kept in
// nmtx/onnxruntime-VERSION-OS-ARCH under the user's cache folder. That folder appears
// by one rename, so an installation is either complete or absent.
package ortlib

const (
	// Version is the release of ONNX Runtime that Install installs.
	Version = "1.31.1"
	// MinVersion is the oldest release that nmtx can load.
	MinVersion = "1.24"
	// EnvVar is the environment variable that names a library, or its folder, to use instead of the installed one.
	EnvVar = "NMTX_ORT_LIB"
)

const (
	npmPackage = "onnxruntime-node@" + Version
	// integrity is what `npm view onnxruntime-node@VERSION dist.integrity` prints.
	integrity = "sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw=="
)
