package local

import "predict-lsp/predict/internal/cue"

// CueOf describes the reply that the next prompt answers, for candidate.Prompt.Cue.
var CueOf = cue.Stored
