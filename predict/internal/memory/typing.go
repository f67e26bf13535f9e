package memory

import (
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/scene"
)

// Recent returns the person's last n prompts in the scene's project, oldest first, for the typing model to read.
func (r *Reader) Recent(s *scene.Scene, n int) []string { return r.memory.Recent(r.viewOf(s), n) }

// Drafts returns how the person's history would go on from typed, for the typing model to look along.
func (r *Reader) Drafts(s *scene.Scene, typed string) []candidate.Candidate {
	return r.memory.Drafts(r.viewOf(s), typed)
}
