package lsptest

import (
	"io"
	"os/exec"
	"testing"
)

// StartProcess is Start for a server that is a process of its own, which a test can kill through server.Process.
func StartProcess(t testing.TB, server *exec.Cmd) *Client {
	t.Helper()
	stdin, err := server.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	started := make(chan error)
	c := connect(t, func(in io.Reader, out, logs io.Writer) error {
		server.Stdout, server.Stderr = out, logs
		err := server.Start()
		if started <- err; err != nil {
			return err
		}
		// exec's own copying would keep Wait from returning until the next message.
		go func() {
			_, _ = io.Copy(stdin, in)
			_ = stdin.Close()
		}()
		return server.Wait()
	})
	if err := <-started; err != nil {
		t.Fatal(err)
	}
	return c.initialize("", nil)
}
