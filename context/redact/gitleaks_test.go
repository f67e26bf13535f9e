package redact

import (
	"slices"
	"strings"
	"testing"
)

// An upgrade that respells what a patch looks for would undo it in silence.
func TestEveryPatchStillAppliesToGitleaksRules(t *testing.T) {
	const fewest = 50 // each is in the template of a large family of rules
	for patch := range slices.Chunk(patches, 2) {
		patched := 0
		for _, r := range unpatchedRules() {
			if strings.Contains(r.Regex, patch[0]) {
				patched++
			}
		}
		if patched < fewest {
			t.Errorf("only %d rules hold %s", patched, patch[0])
		}
	}
}

func TestGitleaksRulesFindATokenBeforePunctuation(t *testing.T) {
	token := "npm_" + strings.Repeat("k3v9a1z7q", 2) + strings.Repeat("w5x2m8c4t", 2)
	for _, after := range []string{",", "!", ")", ". Thanks", "。"} {
		sentence := "try " + token + after
		if !slices.ContainsFunc(gitleaksRules(), func(r rule) bool { return slices.Contains(r.keywords, "npm_") && len(r.find(sentence)) > 0 }) {
			t.Errorf("nothing was found in %q", sentence)
		}
	}
}
