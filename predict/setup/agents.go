package setup

func agents() []tool {
	return []tool{
		throughEditor("codex", "Codex", "Ctrl+G"),
		throughEditor("gemini", "Gemini CLI", "its external-editor key"),
		throughEditor("qwen", "Qwen Code", "its external-editor key"),
		throughEditor("opencode", "OpenCode", "/editor"),
	}
}

// throughEditor describes an agent in whose own input nothing can draw.
func throughEditor(program, name, opener string) tool {
	return tool{id: program, programs: []string{program}, offer: func() Offer {
		return Offer{
			Title:  "Write prompts for " + name + " in your editor",
			Detail: "It lets no plugin draw in its input, but " + opener + " opens the prompt in an editor, where suggestions appear. Name one that has predict-lsp:",
			Manual: "export VISUAL=nvim",
		}
	}}
}
