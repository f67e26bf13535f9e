//go:build unix

package lsp

import (
	"io"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// takesAtOnce reports whether writing that many bytes to w is sure not to wait.
func takesAtOnce(w io.Writer, size int) (ready bool) {
	room := 512 // PIPE_BUF, which a pipe that is ready has
	if runtime.GOOS == "linux" {
		room = 4096
	}
	file, ok := w.(*os.File)
	if !ok || size > room {
		return false
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // a closed file is not ready
			polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
			_, err := unix.Poll(polled, 0)
			ready = err == nil && polled[0].Revents == unix.POLLOUT
		})
	}
	return ready
}
