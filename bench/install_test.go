package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"predict-lsp/internal/git/gittest"
)

type object = map[string]any

// habit is a prompt that only the store can supply.
const habit = "regenerate the tariff fixtures and compare totals"

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func median[T time.Duration | float64](values []T) T { return quantile(values, 0.5) }

func quantile[T time.Duration | float64](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// An install is a program with a home and a project of its own.
type install struct{ program, home, project string }

func build(b *testing.B, pkg string) install {
	program := filepath.Join(b.TempDir(), "server.exe")
	command := exec.Command("go", "build", "-o", program, pkg)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(b, command.Run())
	project := gittest.Repo(b, map[string]string{"src/main.go": "package main\n"})
	gittest.Write(b, project, "src/tariff.go", "package main\n\nfunc tariff() {}\n")
	return install{program, b.TempDir(), project}
}

func (in install) command(args ...string) *exec.Cmd {
	command := exec.Command(in.program, args...)
	command.Dir, command.Stderr = in.project, os.Stderr
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + in.home, "AppData=" + in.home, "LocalAppData=" + in.home}
	return command
}

// writeLines writes JSON Lines to a new file, and returns its path.
func writeLines(b *testing.B, records func(write func(object))) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "log.jsonl"))
	check(b, err)
	buffered := bufio.NewWriter(file)
	encoder := json.NewEncoder(buffered)
	records(func(record object) { check(b, encoder.Encode(record)) })
	check(b, buffered.Flush())
	check(b, file.Close())
	return file.Name()
}

func minute(n int) string {
	return time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC).Format(time.RFC3339)
}

// remembering returns predict-lsp with that many prompts in its store.
func remembering(b *testing.B, prompts int) install {
	in, w := build(b, "predict-lsp/cmd/predict-lsp"), newWriter(1)
	if prompts == 0 {
		return in
	}
	log := writeLines(b, func(write func(object)) {
		for i := range prompts {
			prompt, conversation := w.prompt(), fmt.Sprint(i/25)
			if i%500 == 0 {
				prompt = habit
			}
			write(object{"role": "user", "content": prompt, "conversation": conversation, "time": minute(i), "root": in.project})
			write(object{"role": "assistant", "content": w.sentence(20), "conversation": conversation})
		}
	})
	check(b, in.command("import", log).Run())
	if got := in.prompts(b); got != prompts {
		b.Fatalf("the store holds %d prompts, want %d", got, prompts)
	}
	return in
}

func (in install) prompts(b *testing.B) int {
	var stats struct{ Prompts int }
	output, err := in.command("stats", "--json").Output()
	check(b, err)
	check(b, json.Unmarshal(output, &stats))
	return stats.Prompts
}
