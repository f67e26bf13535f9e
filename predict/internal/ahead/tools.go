package ahead

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

// input holds the arguments of every tool. A pointer is one that may be empty but not left out.
type input struct {
	Path    string  `json:"path"`
	Offset  int     `json:"offset"`
	Limit   int     `json:"limit"`
	Pattern string  `json:"pattern"`
	Glob    string  `json:"glob"`
	Old     string  `json:"old"`
	New     *string `json:"new"`
	Content *string `json:"content"`
	Command string  `json:"command"`
}

type tool struct {
	model.Tool
	use func(ctx context.Context, t *tree, in input) (string, error)
}

func describe(name, description, properties, required string) model.Tool {
	return model.Tool{Name: name, Description: description, Parameters: fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, properties, required)}
}

const pathProperty = `"path":{"type":"string"}`

var readingTools = []tool{
	{
		describe("read", "Read a text file, up to 400 lines from line offset.",
			pathProperty+`,"offset":{"type":"integer"},"limit":{"type":"integer"}`, `"path"`),
		func(_ context.Context, t *tree, in input) (string, error) {
			return t.read(in.Path, in.Offset, in.Limit)
		},
	},
	{
		describe("grep", "Search files for a regular expression, optionally under path and only in files that match glob.",
			`"pattern":{"type":"string"},`+pathProperty+`,"glob":{"type":"string"}`, `"pattern"`),
		func(ctx context.Context, t *tree, in input) (string, error) {
			return t.grep(ctx, grepQuery{pattern: in.Pattern, dir: in.Path, globs: []string{in.Glob}})
		},
	},
	{
		describe("find", "List the files that match a glob, such as *_test.go or src/**/*.ts, optionally under path.",
			`"pattern":{"type":"string"},`+pathProperty, `"pattern"`),
		func(_ context.Context, t *tree, in input) (string, error) {
			return t.find(findQuery{dir: in.Path, glob: in.Pattern, ignoreCase: true})
		},
	},
	{
		describe("ls", "List a folder.", pathProperty, ""),
		func(_ context.Context, t *tree, in input) (string, error) { return t.ls(in.Path) },
	},
}

var draftingTools = slices.Concat(readingTools, []tool{
	{
		describe("edit", "Replace the text old, which must occur exactly once in the file, with new.",
			pathProperty+`,"old":{"type":"string"},"new":{"type":"string"}`, `"path","old","new"`),
		func(_ context.Context, t *tree, in input) (string, error) {
			if in.New == nil {
				return "", errors.New("new is missing")
			}
			return "done", t.edit(in.Path, in.Old, *in.New)
		},
	},
	{
		describe("write", "Create a file, or replace the whole of one.", pathProperty+`,"content":{"type":"string"}`, `"path","content"`),
		func(_ context.Context, t *tree, in input) (string, error) {
			if in.Content == nil {
				return "", errors.New("content is missing")
			}
			return "done", t.write(in.Path, *in.Content)
		},
	},
	{
		describe("run", "Run one read-only command, with no shell, pipes or unusual options: git status, diff, log, show, branch or ls-files, "+
			"cat, head, tail, wc, ls, find, grep, rg or pwd. Any other command throws your work away.", `"command":{"type":"string"}`, `"command"`),
		func(ctx context.Context, t *tree, in input) (string, error) { return t.run(ctx, in.Command) },
	},
})

// call returns a tool's result. A mistake is told to the model; an error is something forbidden, which ends the job.
func (t *tree) call(ctx context.Context, tools []tool, call model.ToolCall) (privacy.Text, error) {
	at := slices.IndexFunc(tools, func(known tool) bool { return known.Name == call.Name })
	if at < 0 {
		return privacy.Text{}, forbidden(call.Name)
	}
	var in input
	var result string
	err := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &in)
	if err == nil {
		result, err = tools[at].use(ctx, t, in)
	}
	if errors.Is(err, errForbidden) {
		return privacy.Text{}, err
	}
	if err != nil {
		result = "error: " + err.Error()
	}
	return t.pass.Text(shorten(t.cleared(cmp.Or(result, "(nothing)")), longestReply)), nil
}
