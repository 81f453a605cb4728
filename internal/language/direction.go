package language

import "slices"

// IsRightToLeft reports whether the script that a code names or implies is written from right to left.
func IsRightToLeft(code string) bool {
	return slices.Contains([]string{"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}, Script(code))
}
