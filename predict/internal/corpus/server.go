package corpus

import (
	"encoding/json"
	"os"
	"os/exec"
)

// WriteJSON saves a value in the layout of the shipped weights.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// An Overlay names the files that stand in for shipped ones in a fold's server.
type Overlay struct{ Replace map[string]string }

// Build saves the overlay at path, and builds a server with it.
func (o Overlay) Build(path, server string) error {
	if err := WriteJSON(path, o); err != nil {
		return err
	}
	return Go("build", "-overlay", path, "-o", server, "./cmd/predict-lsp")
}

// Go runs the go command.
func Go(args ...string) error {
	command := exec.Command("go", args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
