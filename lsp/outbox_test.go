package lsp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestARealPipeThatIsNotReadBlocksNobodyAndLosesNothing(t *testing.T) {
	const posters, each = 4, 2000 // far more than a pipe holds
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	out := newOutbox(w, func(err error) { t.Error(err) })
	var posting sync.WaitGroup
	for poster := range posters {
		posting.Go(func() {
			for n := range each {
				if err := out.post(fmt.Appendf(nil, "%d %d %s\n", poster, n, strings.Repeat("x", n%300))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	posting.Wait()
	in := &stream{in: bufio.NewReader(r)}
	var next [posters]int
	for range posters * each {
		size, err := in.contentLength()
		body := make([]byte, size)
		if err == nil {
			_, err = io.ReadFull(in.in, body)
		}
		var poster, n int
		if _, unread := fmt.Sscan(string(body), &poster, &n); err != nil || unread != nil || n != next[poster] {
			t.Fatalf("got %q, %v", body, err)
		}
		next[poster]++
	}
	out.close()
	w.Close()
}
