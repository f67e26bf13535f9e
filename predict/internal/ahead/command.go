package ahead

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/context/text"

	"github.com/google/shlex"
)

// errForbidden ends a job: a model that wanted such a command would not have done the turn as the assistant will.
var errForbidden = errors.New("not on the read-only allowlist")

func forbidden(what string) error { return fmt.Errorf("%.60q is %w", what, errForbidden) }

// A command is one program of the allowlist, with every option it may be given.
type command struct {
	flags  string // options without a value, separated by spaces
	valued string // options with one
	run    func(ctx context.Context, t *tree, args arguments) (string, error)
}

// commands are carried out in this process, so they see the draft and obey the tree's rules. Only git really runs.
var commands = map[string]command{
	"pwd":  {run: func(context.Context, *tree, arguments) (string, error) { return ".", nil }},
	"cat":  {flags: "-n", run: each(func(t *tree, name string, _ arguments) (string, error) { return t.read(name, 1, 0) })},
	"head": {valued: "-n", run: each(func(t *tree, name string, a arguments) (string, error) { return t.read(name, 1, a.number(10, "-n")) })},
	"tail": {valued: "-n", run: each(func(t *tree, name string, a arguments) (string, error) { return t.read(name, -a.number(10, "-n"), 0) })},
	"ls":   {flags: "-l -a -A -h -1 -F -p", run: each(func(t *tree, name string, _ arguments) (string, error) { return t.ls(name) })},
	"wc":   {flags: "-l -w -c", run: each(wordCount)},
	"find": {valued: "-name -iname -type -maxdepth", run: each(findCommand)},
	"grep": {flags: "-r -R -n -H -I -s -E -F -i -w -l", valued: "-e -A -B -C --include", run: grepCommand(true)},
	"rg":   {flags: "-n -H -F -i -w -l --no-heading --line-number", valued: "-e -A -B -C -g --glob", run: grepCommand(false)},
}

// quoted matches the parts of a command line in which a shell's operators are only text.
var quoted = text.Lazy(`'[^']*'|"(?:[^"\\]|\\.)*"|\\.`)

// keptBackslashes makes shlex read "\s" as a shell does, with its backslash.
var keptBackslashes = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\`, `\\`)

// run carries out a command line. There is no shell, so anything that needs one is forbidden.
func (t *tree) run(ctx context.Context, line string) (string, error) {
	words, err := shlex.Split(quoted().ReplaceAllStringFunc(line, func(part string) string {
		if part[0] == '"' {
			return keptBackslashes.Replace(part)
		}
		return part
	}))
	if err != nil || len(words) == 0 || strings.ContainsAny(quoted().ReplaceAllString(strings.TrimSpace(line), ""), "|&;<>`$()\n") {
		return "", forbidden(line)
	}
	program, allowed := commands[words[0]]
	if words[0] == "git" && len(words) > 1 {
		program, allowed = gitCommands[words[1]]
		words = append([]string{"git " + words[1]}, words[2:]...)
	}
	if !allowed {
		return "", forbidden(words[0])
	}
	args, err := program.parse(words[0], words[1:])
	if err != nil {
		return "", err
	}
	return program.run(ctx, t, args)
}

// arguments are a command's words once checked.
type arguments struct {
	options  map[string]string   // the last value of each
	values   map[string][]string // all of them
	operands []string
}

func (c command) parse(name string, words []string) (arguments, error) {
	args := arguments{options: map[string]string{}, values: map[string][]string{}}
	give := func(option, value string) {
		args.options[option], args.values[option] = value, append(args.values[option], value)
	}
	flags, valued := strings.Fields(c.flags), strings.Fields(c.valued)
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		option, value, joined := strings.Cut(word, "=")
		switch {
		case word == "--":
			args.operands, words = append(args.operands, words...), nil
		case len(word) < 2 || word[0] != '-':
			args.operands = append(args.operands, word)
		case slices.Contains(flags, word):
			args.options[word] = ""
		case slices.Contains(valued, word) && len(words) > 0:
			give(word, words[0])
			words = words[1:]
		case joined && slices.Contains(valued, option):
			give(option, value)
		case slices.Contains(valued, "-n") && isNumber(word[1:]): // head -20
			args.options["-n"] = word[1:]
		case slices.Contains(valued, word[:2]) && isNumber(word[2:]): // -C3
			args.options[word[:2]] = word[2:]
		case slices.Contains(flags, word[:2]) && word[2] != '-': // -rn
			args.options[word[:2]], words = "", append([]string{"-" + word[2:]}, words...)
		default:
			return arguments{}, forbidden(name + " " + word)
		}
	}
	return args, nil
}

func isNumber(word string) bool {
	_, err := strconv.ParseUint(word, 10, 31)
	return err == nil
}

func (a arguments) has(option string) bool {
	_, ok := a.options[option]
	return ok
}

// number returns the value of the first of options that was given one.
func (a arguments) number(otherwise int, options ...string) int {
	for _, option := range options {
		if n, err := strconv.Atoi(a.options[option]); err == nil {
			return n
		}
	}
	return otherwise
}

// each makes a command that does one thing to every path it is given, or else to the project's folder.
func each(do func(t *tree, name string, args arguments) (string, error)) func(context.Context, *tree, arguments) (string, error) {
	return func(ctx context.Context, t *tree, args arguments) (string, error) {
		if len(args.operands) == 0 {
			args.operands = []string{"."}
		}
		var out strings.Builder
		for _, name := range args.operands {
			if out.Len() > longestReply || ctx.Err() != nil {
				break
			}
			text, err := do(t, name, args)
			if err != nil {
				return "", err
			}
			out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
		}
		return out.String(), nil
	}
}

func wordCount(t *tree, name string, _ arguments) (string, error) {
	text, err := t.open(name)
	return fmt.Sprintf("%d lines, %d words, %d bytes: %s", strings.Count(text, "\n"), len(strings.Fields(text)), len(text), name), err
}

func findCommand(t *tree, dir string, args arguments) (string, error) {
	return t.find(findQuery{
		dir: dir, glob: args.options["-name"] + args.options["-iname"], ignoreCase: args.has("-iname"),
		kind: args.options["-type"], depth: args.number(0, "-maxdepth"),
	})
}

// fromBasic rewrites a basic regular expression, in which these characters are operators only after a backslash.
var fromBasic = strings.NewReplacer(`\\`, `\\`, `\<`, `\b`, `\>`, `\b`,
	`\|`, `|`, `\(`, `(`, `\)`, `)`, `\{`, `{`, `\}`, `}`, `\+`, `+`, `\?`, `?`,
	`|`, `\|`, `(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `+`, `\+`, `?`, `\?`)

// grepCommand makes grep, whose patterns are basic unless it is told otherwise, or rg.
func grepCommand(basic bool) func(context.Context, *tree, arguments) (string, error) {
	return func(ctx context.Context, t *tree, args arguments) (string, error) {
		patterns := args.values["-e"]
		if len(patterns) == 0 {
			if len(args.operands) == 0 {
				return "", errors.New("a pattern is needed")
			}
			patterns, args.operands = args.operands[:1], args.operands[1:]
		}
		for i, pattern := range patterns {
			if args.has("-F") {
				patterns[i] = regexp.QuoteMeta(pattern)
			} else if basic && !args.has("-E") {
				patterns[i] = fromBasic.Replace(pattern)
			}
		}
		q := grepQuery{
			pattern: strings.Join(patterns, "|"), globs: slices.Concat(args.values["--include"], args.values["-g"], args.values["--glob"]),
			namesOnly: args.has("-l"), around: args.number(0, "-C", "-A", "-B"),
		}
		if args.has("-w") {
			q.pattern = `\b(?:` + q.pattern + `)\b`
		}
		if args.has("-i") {
			q.pattern = "(?i)" + q.pattern
		}
		return each(func(t *tree, dir string, _ arguments) (string, error) {
			q.dir = dir
			return t.grep(ctx, q)
		})(ctx, t, args)
	}
}
