package model

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"predict-lsp/internal/settings"
)

// A keySource gives the endpoint's key. It runs the key's command when a request first needs it.
type keySource struct {
	fixed   string
	command []string
	printed chan string // holds the command's last key, or ""; empty while the command runs
}

func newKeySource(s settings.Settings, presetVariable string) *keySource {
	source := &keySource{fixed: strings.TrimSpace(s.APIKey), printed: make(chan string, 1)}
	source.printed <- ""
	switch {
	case source.fixed != "":
	case len(s.APIKeyCommand) > 0:
		source.command = s.APIKeyCommand
	case presetVariable != "":
		source.fixed = strings.TrimSpace(os.Getenv(presetVariable))
	}
	return source
}

// get returns the key. A command is run again if its last key is the refused one, since such keys expire.
func (k *keySource) get(ctx context.Context, refused string) (key string, err error) {
	if k.command == nil {
		return k.fixed, nil
	}
	select {
	case key = <-k.printed:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	defer func() { k.printed <- key }()
	if key != "" && key != refused {
		return key, nil
	}
	return k.run(ctx)
}

func (k *keySource) run(ctx context.Context) (string, error) {
	command := exec.CommandContext(ctx, k.command[0], k.command[1:]...)
	command.Dir, _ = os.UserHomeDir() // so that a relative name never means a file of the workspace
	command.WaitDelay = time.Second
	output, err := command.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	key, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n") // password managers print notes after it
	if err != nil || key == "" {
		// What the command printed is left out: it could be the key.
		return "", &Error{Reason: BadKey, Message: fmt.Sprintf(
			"api_key_command gave no key (%v). Fix it and restart the editor.", cmp.Or[any](err, "it printed nothing"))}
	}
	return strings.TrimSpace(key), nil
}
