package transcript

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"predict-lsp/context/chat"

	"github.com/tidwall/gjson"
)

// A Format is all that is known of one way of writing chats down, and of the tool that does. Each has a file of its own.
// A format is made of JSON records or of marked text, and leaves empty whatever does not apply.
type Format struct {
	Name  string // of the tool, as the protocol gives it
	Title string

	mention  string   // what the tool puts before a path to attach the file
	unspoken []string // commands that are no part of the conversation, such as the one that opens the prompt file

	// Records.
	recognises func(record gjson.Result) bool
	newReader  func() reader
	dump       func(w io.Writer, path, conversation string) error // writes the records of a log that is a database
	sessions   func(path string) []Log                            // lists the conversations in a log, where its file's time does not say when each was active

	// Text.
	starts       string                                                             // the bytes that a marker can start with
	marker       func(line string) marker                                           // tells the format, and splits it into sections
	headless     func(text string) bool                                             // tells a format whose first section has no marker
	ownMarkers   func(text string) func(line string) marker                         // the only ones that count, in a history that no person types into
	session      func(text string, first section) (host, id string)                 // names the conversation
	readSections func(r *textReader, out *builder, text string, sections []section) // nil if each section is a turn, and the last an open prompt

	// Logs.
	folders func(project string) []string // where they may be; project is the folder that the tool runs in
	logs    []string                      // patterns for their paths in those folders
	notLogs []string                      // patterns for the names of other files among them
	project func(path string) string      // the project of a log that names none
	sent    bool                          // it never holds a prompt that is still being written

	plugins func() []string // the files and folders that name its installed plugins, if predict-lsp has one for it

	// The prompt file that a terminal agent opens in $EDITOR.
	Program     string
	promptFile  func(path string) bool
	promptStart func(text string) (start int, quote string) // past a quotation of the last reply's end
	current     func(s search) (id string)                  // names the conversation that is open in the agent, or returns ""
}

// Formats are tried in this order, so one whose records could pass for another's comes first.
var Formats = []*Format{
	&codexFormat,
	&piFormat,
	&qwenFormat,
	&geminiFormat,
	&openCodeFormat,
	&claudeFormat,
	&vscodeFormat,
	&turnsFormat,
	&aiderFormat,
	&specStoryFormat,
	&markdownFormat,
	&gpFormat,
	&vimAIFormat,
	&avanteFormat,
}

// formatNamed returns an empty format for a name that is not in the table.
func formatNamed(name string) *Format {
	if i := slices.IndexFunc(Formats, func(f *Format) bool { return f.Name == name }); i >= 0 {
		return Formats[i]
	}
	return &Format{}
}

// recordReader returns a reader for the format that has such a record, or nil.
func recordReader(record gjson.Result) reader {
	for _, f := range Formats {
		if f.recognises != nil && f.recognises(record) {
			return f.newReader()
		}
	}
	return nil
}

func headlessFormat(text string) *Format {
	for _, f := range Formats {
		if f.headless != nil && f.headless(text) {
			return f
		}
	}
	return nil
}

// builtInMarker reads a line that is not empty.
func builtInMarker(line string) marker {
	for _, f := range Formats {
		if f.marker != nil && strings.IndexByte(f.starts, line[0]) >= 0 {
			if m := f.marker(line); m.kind != 0 {
				m.format = f
				return m
			}
		}
	}
	return marker{}
}

func titles(wanted func(*Format) bool) string {
	var list []string
	for _, f := range Formats {
		if wanted(f) {
			list = append(list, f.Title)
		}
	}
	return strings.Join(list, ", ")
}

// Tools lists, for people, the tools whose logs are found without being named.
func Tools() string { return titles(func(f *Format) bool { return f.folders != nil }) }

// Mention spells a file the way the chat tool host attaches it to a prompt.
func Mention(host, path string) string {
	return cmp.Or(formatNamed(host).mention, otherMentions[host]) + path
}

// otherMentions are those of the tools that write another's format.
var otherMentions = map[string]string{hostCopilotChat: "#file:", "cursor": "@"}

// Unspoken reports whether a turn is only a command to the tool about its prompt.
// The next prompt answers the reply before it, so the command is neither predicted from nor learnt.
func Unspoken(host string, turn chat.Turn) bool {
	command, _, _ := strings.Cut(turn.Content, " ")
	return turn.Role == chat.User && slices.Contains(formatNamed(host).unspoken, command)
}

// SentOnly reports whether every prompt of the transcript was sent. In a chat buffer, the last may be in the making.
func (o Origin) SentOnly() bool { return formatNamed(o.Format).sent }

// ProjectOf returns the folder of the project that a log belongs to, if its tool keeps it in a telling place.
func ProjectOf(path string) (folder string) {
	for _, f := range Formats {
		if f.project != nil {
			folder = cmp.Or(folder, f.project(path))
		}
	}
	return folder
}
