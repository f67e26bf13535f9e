//go:build !amd64 && !arm64

package kernel

// Accelerated reports whether this processor can run the assembly, without which the model is several times slower.
func Accelerated() bool { return false }

func native() loops { return plain }
