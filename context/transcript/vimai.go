package transcript

import "strings"

const (
	hostVimAI = "vim-ai"

	arrows family = "arrows"
)

var vimAIFormat = Format{Name: hostVimAI, Title: "vim-ai", starts: "<>", marker: vimAIMarker}

var vimAINames = map[string]kind{
	">>> user": opensPrompt, ">>> system": opensAside, ">>> include": opensAside, ">>> exec": opensAside,
	"<<< assistant": opensReply, "<<< thinking": opensWork, "<<< tool_call": opensWork, "<<< tool_response": opensWork,
	"<<< info": opensAside, "<<< error": opensFailure,
}

func vimAIMarker(line string) marker {
	if !hasAnyPrefix(line, ">>> ", "<<< ") {
		return marker{}
	}
	if hasPrefixFold(line, "<<< error ") { // followed by the cause
		return marker{family: arrows, kind: opensFailure, host: hostVimAI, inline: len("<<< error")}
	}
	if strings.HasPrefix(line, "<<< answering") { // followed by a spinner
		line = "<<< thinking"
	}
	return marker{family: arrows, kind: vimAINames[strings.ToLower(strings.TrimSpace(line))], host: hostVimAI}
}
