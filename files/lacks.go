package files

import (
	"slices"
	"strings"
)

// Lacks reports whether name, given as for Has, would be listed if it existed, and is not. An empty folder vouches for nothing.
func (s Snapshot) Lacks(name string) bool {
	if strings.HasPrefix(name, "~") || strings.HasPrefix(slashed(name), "../") || s.Has(name) {
		return false
	}
	return s.Deleted(name) || slices.ContainsFunc(s.views, func(v view) bool {
		if rel, _, inside := v.relative(name); inside && !v.Ignored(rel) {
			for range v.All() {
				return true
			}
		}
		return false
	})
}
