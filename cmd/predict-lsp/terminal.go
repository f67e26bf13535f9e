package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks on stderr and reads one line of stdin. Anything but a yes is a no.
func confirm(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.ErrOrStderr(), printableLines(question), " [y/N] ")
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // the end of input is a no
		answered <- line
	}()
	answer := ""
	select {
	case answer = <-answered:
	case <-cmd.Context().Done():
	}
	if !strings.HasSuffix(answer, "\n") || !isTerminal(cmd.InOrStdin()) {
		fmt.Fprintln(cmd.ErrOrStderr())
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// A progress is a bar on a terminal, and nothing anywhere else. The zero value shows nothing.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(w io.Writer, title string, total int64, inBytes bool) progress {
	if !isTerminal(w) || total <= 0 {
		return progress{}
	}
	return progress{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(title), progressbar.OptionShowBytes(inBytes),
		progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
	)}
}

// Write never fails: a log that grows while it is read takes the bar past its end, which is no reason to stop.
func (p progress) Write(bytes []byte) (int, error) {
	p.add(len(bytes))
	return len(bytes), nil
}

func (p progress) add(n int) {
	if p.bar != nil {
		_ = p.bar.Add(n)
	}
}

// clear makes room for a line of output.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
