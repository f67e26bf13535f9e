// Package settings loads, checks and describes every setting.
package settings

// Settings is the one list of settings. Its tags drive loading, checking, the settings page and the VS Code schema:
// toml is the key, and in capitals after PREDICT_LSP_ the variable; oneof and range say what is allowed;
// editor marks the few keys that an editor's settings may set, since those can come from a cloned repository.
type Settings struct {
	Enabled   bool `toml:"enabled" editor:"yes" group:"General" doc:"Off means no suggestions, no learning and no requests. Off in any layer wins."`
	Incognito bool `toml:"incognito" editor:"yes" group:"General" doc:"Nothing is stored and nothing is sent. On in any layer wins."`
	Debug     bool `toml:"debug" group:"General" doc:"Log more, including redacted prompt text."`

	Eagerness   string            `toml:"eagerness" editor:"yes" oneof:"quiet,normal,eager" group:"Suggestions" doc:"How likely a suggestion must be before it is shown."`
	OnEmpty     bool              `toml:"on_empty" editor:"yes" group:"Suggestions" doc:"Suggest a whole prompt before the first key."`
	WhileTyping bool              `toml:"while_typing" editor:"yes" group:"Suggestions" doc:"Suggest how typed text goes on."`
	Grounding   bool              `toml:"grounding" editor:"yes" group:"Suggestions" doc:"Use the files that changed lately."`
	WaitMS      int               `toml:"wait_ms" editor:"yes" range:"0,60000" group:"Suggestions" doc:"How long an empty prompt waits for a model that could outrank the local candidate, in milliseconds."`
	TypingModel string            `toml:"typing_model" group:"Suggestions" doc:"The folder of the typing model, which setup --typing-model fills in. Empty means none, in the environment too."`
	Sequences   map[string]string `toml:"sequences" group:"Suggestions" doc:"After a prompt that starts with the key, suggest the value."`

	UserMarkers      []string          `toml:"user_markers" group:"Chats" doc:"Extra line starts that open a prompt in a chat document."`
	AssistantMarkers []string          `toml:"assistant_markers" group:"Chats" doc:"Extra line starts that open a reply in a chat document."`
	Transcripts      map[string]string `toml:"transcripts" group:"Chats" doc:"A file whose name or path matches the key, a glob, is the prompt box of the transcript at the value. A relative value starts at the project's root."`

	StoreKeyCommand []string `toml:"store_key_command" group:"Memory" doc:"A program and its arguments that print the key that encrypts stored text."`

	Model         string   `toml:"model" group:"Language model" doc:"The model to ask. Naming one is the first opt-in."`
	AllowRemote   bool     `toml:"allow_remote" group:"Language model" doc:"The second opt-in, for any endpoint that is not loopback and for a model the editor lends."`
	Provider      string   `toml:"provider" oneof:",openai,anthropic,gemini,openrouter,deepseek,ollama,llama.cpp,editor" group:"Language model" doc:"A preset for the URL, the way thinking is turned off and a light model. With editor, the editor lends its own model."`
	BaseURL       string   `toml:"base_url" group:"Language model" doc:"An OpenAI-compatible endpoint. It overrides the preset's."`
	APIKey        string   `toml:"api_key" secret:"yes" group:"Language model" doc:"The endpoint's key. It is read from the environment only."`
	APIKeyCommand []string `toml:"api_key_command" group:"Language model" doc:"A program and its arguments that print the endpoint's key."`
	LightModel    bool     `toml:"light_model" group:"Language model" doc:"With a hosted preset, ask its light model first and fall back to the one named."`
	Thinking      bool     `toml:"thinking" group:"Language model" doc:"Let the model think first, which is slower and costs more."`
	Samples       int      `toml:"samples" range:"1,8" group:"Language model" doc:"Requests for each finished turn. With more than one, the guesses that they agree on count for more."`
	ShowFrom      float64  `toml:"show_from" range:"0,1" group:"Language model" doc:"The probability from which a model's candidate is shown, and a local guess at the whole prompt once the model has stated its own."`
	MaxChars      int      `toml:"max_chars" range:"10,160" group:"Language model" doc:"The longest candidate kept from a model, in characters."`
	JudgeModel    string   `toml:"judge_model" group:"Language model" doc:"A second model that chooses among the candidates and confirms the winner."`
	Brief         string   `toml:"brief" oneof:"full,compact" group:"Language model" doc:"How much a model is told. Compact is under 200 tokens and holds no file content."`
	BriefMessages int      `toml:"brief_messages" range:"1,30" group:"Language model" doc:"Recent messages in the full brief."`
	RequestBytes  int      `toml:"request_bytes" range:"2048,262144" group:"Language model" doc:"The largest ghost-text request, in bytes."`
	TimeoutMS     int      `toml:"timeout_ms" range:"100,600000" group:"Language model" doc:"How long one round of requests may take, in milliseconds."`
	DailyRequests int      `toml:"daily_requests" range:"0,1000000" group:"Language model" doc:"Requests allowed each day, across all editors."`
	DailyTokens   int      `toml:"daily_tokens" range:"0,1000000000" group:"Language model" doc:"Tokens allowed each day, across all editors."`
	InputPrice    float64  `toml:"input_price" range:"0,1000" group:"Language model" doc:"US dollars for a million input tokens, for the cost in stats and eval."`
	OutputPrice   float64  `toml:"output_price" range:"0,1000" group:"Language model" doc:"US dollars for a million output tokens."`
	FollowUps     string   `toml:"follow_ups" oneof:"on-request,every-turn" group:"Language model" doc:"When the model is asked for follow-ups."`

	Ahead             string   `toml:"ahead" oneof:"off,read,draft" group:"Working ahead" doc:"Prepare a likely turn: find its files, or draft its edits in memory."`
	AheadModel        string   `toml:"ahead_model" group:"Working ahead" doc:"A stronger model for working ahead. Empty means the one named in model."`
	AheadReadFrom     float64  `toml:"ahead_read_from" range:"0,1" group:"Working ahead" doc:"The probability from which files are read ahead."`
	AheadDraftFrom    float64  `toml:"ahead_draft_from" range:"0,1" group:"Working ahead" doc:"The probability from which the turn is drafted."`
	AheadSafetyCheck  bool     `toml:"ahead_safety_check" group:"Working ahead" doc:"First ask the model whether the prompt is safe to draft."`
	AheadRunChecks    bool     `toml:"ahead_run_checks" group:"Working ahead" doc:"Run the project's checks on a draft in a throwaway worktree. This runs model-written code, and a worktree is no sandbox."`
	AheadCheckCommand []string `toml:"ahead_check_command" group:"Working ahead" doc:"The check program and its arguments. Empty means the usual one for go, npm, cargo, pytest or mix."`
	AheadCheckSeconds int      `toml:"ahead_check_seconds" range:"1,3600" group:"Working ahead" doc:"The time limit for the check command."`
}

// Defaults returns the settings of a fresh install.
func Defaults() Settings {
	return Settings{
		Enabled:           true,
		Eagerness:         "normal",
		OnEmpty:           true,
		WhileTyping:       true,
		Grounding:         true,
		WaitMS:            4000,
		LightModel:        true,
		Samples:           1,
		ShowFrom:          0.35,
		MaxChars:          80,
		Brief:             "full",
		BriefMessages:     8,
		RequestBytes:      6000,
		TimeoutMS:         18000,
		DailyRequests:     1000,
		DailyTokens:       2_000_000,
		FollowUps:         "on-request",
		Ahead:             "off",
		AheadReadFrom:     0.7,
		AheadDraftFrom:    0.85,
		AheadCheckSeconds: 120,
	}
}

// Private reports whether nothing may be stored or sent.
func (s Settings) Private() bool { return !s.Enabled || s.Incognito }
