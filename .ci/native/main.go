// Command native checks a built predict-lsp against transcripts that real tools wrote.
//
//	go run ./.ci/native BINARY FOLDER
//
// FOLDER holds FORMAT/FILE beside FORMAT/FILE.expected.json.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"predict-lsp/context/chat"
)

const (
	labelSuffix = ".expected.json"
	promptChars = 60      // of the last prompt, in a label
	unsupported = "gptel" // marks roles by character ranges
)

type summary struct {
	UserTurns   int      `json:"user_turns"`
	LastUser    string   `json:"last_user"`
	EditedFiles []string `json:"edited_files"`
}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: go run ./.ci/native BINARY FOLDER")
		os.Exit(2)
	}
	labels, _ := filepath.Glob(filepath.Join(os.Args[2], "*", "*"+labelSuffix))
	labels = slices.DeleteFunc(labels, func(label string) bool { return filepath.Base(filepath.Dir(label)) == unsupported })
	matched := 0
	for _, label := range labels {
		sample := strings.TrimSuffix(label, labelSuffix)
		if err := check(os.Args[1], sample); err != nil {
			fmt.Printf("FAIL %s: %v\n", sample, err)
		} else {
			matched++
		}
	}
	fmt.Printf("%d of %d samples in %s match\n", matched, len(labels), os.Args[2])
	if matched == 0 || matched < len(labels) {
		os.Exit(1)
	}
}

func check(binary, sample string) error {
	label, err := os.ReadFile(sample + labelSuffix)
	if err != nil {
		return err
	}
	var want summary
	if err := json.Unmarshal(label, &want); err != nil {
		return err
	}
	want.LastUser = strings.TrimSpace(want.LastUser)
	got, err := summarise(binary, sample)
	if err != nil {
		return err
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		return fmt.Errorf("(-expected +read)\n%s", diff)
	}
	return nil
}

func summarise(binary, sample string) (summary, error) {
	command := exec.Command(binary, "transcript", sample)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return summary{}, err
	}
	var got summary
	for line := range bytes.Lines(output) {
		var turn chat.Turn
		if err := json.Unmarshal(line, &turn); err != nil {
			return summary{}, err
		}
		if turn.Role == chat.User {
			prompt := []rune(turn.Content)
			got.UserTurns++
			got.LastUser = strings.TrimSpace(string(prompt[:min(len(prompt), promptChars)]))
		}
		for _, file := range turn.Files {
			if !slices.Contains(got.EditedFiles, file) {
				got.EditedFiles = append(got.EditedFiles, file)
			}
		}
	}
	return got, nil
}
