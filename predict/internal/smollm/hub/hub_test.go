package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

// A mirror has the tiny model as a release.
type mirror struct {
	Release
	source, folder string
	content        map[string][]byte
	sent           atomic.Int64
}

func newMirror(t *testing.T) *mirror {
	m := &mirror{
		Release: Release{Repository: "maker/tiny", Revision: "abc"},
		source:  smollmtest.Published(t), folder: filepath.Join(t.TempDir(), "model"), content: map[string][]byte{},
	}
	for _, file := range SmolLM2.Files {
		data, err := os.ReadFile(filepath.Join(m.source, file.Name))
		if err != nil {
			t.Fatal(err)
		}
		m.content[file.Name] = data
		m.Files = append(m.Files, File{file.Name, int64(len(data)), fmt.Sprintf("%x", sha256.Sum256(data))})
	}
	return m
}

// send answers properly, but breaks the connection after limit bytes.
func (m *mirror) send(w http.ResponseWriter, r *http.Request, limit int) {
	whole := httptest.NewRecorder()
	http.ServeContent(whole, r, "", time.Time{}, bytes.NewReader(m.content[path.Base(r.URL.Path)]))
	w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
	w.WriteHeader(whole.Code)
	part := whole.Body.Next(limit)
	m.sent.Add(int64(len(part)))
	_, _ = w.Write(part)
}

const all = 1 << 30

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.send(w, r, all) }

func serve(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/hub/")
}

func (m *mirror) mustDownload(t *testing.T) {
	t.Helper()
	var have int64
	if err := m.Download(t.Context(), m.folder, func(n int64) { have = n }); err != nil || have != m.Size() {
		t.Fatalf("got %v at %d of %d bytes", err, have, m.Size())
	}
	smollmtest.Open(t, m.folder)
	if left, _ := os.ReadDir(m.folder); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func (m *mirror) mustFail(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want %q, got %v", want, err)
	}
	if _, err := smollm.Open(m.folder); !errors.Is(err, smollm.ErrMissing) {
		t.Errorf("want no model, got %v", err)
	}
}

func (m *mirror) leavePartial(t *testing.T, data []byte) {
	downloads := filepath.Join(m.folder, "download")
	if err := errors.Join(os.MkdirAll(downloads, 0o700), os.WriteFile(filepath.Join(downloads, smollm.WeightsFile), data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestAMirrorNeedsThePinnedRevisionOrMain(t *testing.T) {
	for _, revision := range []string{"abc", "main"} {
		m, routes := newMirror(t), http.NewServeMux()
		routes.Handle("/hub/maker/tiny/resolve/"+revision+"/", m)
		serve(t, routes.ServeHTTP)
		m.mustDownload(t)
	}
}

func TestBrokenConnectionsAreResumedThroughRedirects(t *testing.T) {
	m := newMirror(t)
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/hub/") {
			http.Redirect(w, r, "/cdn/"+path.Base(r.URL.Path), http.StatusFound)
			return
		}
		m.send(w, r, 300_000)
	})
	m.mustDownload(t)
	if m.sent.Load() != m.Size() {
		t.Errorf("%d bytes were sent for %d", m.sent.Load(), m.Size())
	}
}

func TestAStoppedDownloadGoesOnNextTime(t *testing.T) {
	m := newMirror(t)
	serve(t, m.ServeHTTP)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := m.Download(ctx, m.folder, func(have int64) {
		if have > m.Size()/2 {
			stop()
		}
	})
	m.mustFail(t, err, "context canceled")
	m.sent.Store(0)
	m.mustDownload(t)
	if m.sent.Load() > m.Size()/2 {
		t.Errorf("%d of %d bytes were sent again", m.sent.Load(), m.Size())
	}
}

func TestAPartThatCannotBeUsedIsReplaced(t *testing.T) {
	for name, size := range map[string]int{"wrong": 5000, "too long": 3 << 20} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			serve(t, m.ServeHTTP)
			m.leavePartial(t, make([]byte, size))
			m.mustDownload(t)
		})
	}
	t.Run("the server ignores ranges", func(t *testing.T) {
		m := newMirror(t)
		serve(t, func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			m.ServeHTTP(w, r)
		})
		m.leavePartial(t, m.content[smollm.WeightsFile][:5000])
		m.mustDownload(t)
	})
}

func TestAFailedDownloadNamesItsCause(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"it answered 404 Not Found": http.NotFound,
		"pinned SHA-256":            func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Sign in to the Wi-Fi</h1>") },
		"it sent nothing":           func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(want, func(t *testing.T) {
			if usual := patience; want == "it sent nothing" {
				patience = 20 * time.Millisecond
				defer func() { patience = usual }()
			}
			m := newMirror(t)
			serve(t, handler)
			m.mustFail(t, m.Download(t.Context(), m.folder, func(int64) {}), want)
		})
	}
	m := newMirror(t)
	t.Setenv("HF_ENDPOINT", "no-scheme")
	m.mustFail(t, m.Download(t.Context(), m.folder, func(int64) {}), "HF_ENDPOINT must be a URL")
}

func TestALocalFolderIsCheckedToo(t *testing.T) {
	m := newMirror(t)
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(m.source, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m.mustFail(t, m.Copy(t.Context(), t.TempDir(), m.folder), "config.json is missing")

	changed := slices.Clone(m.content[smollm.WeightsFile])
	changed[len(changed)/2]++
	write(smollm.WeightsFile, changed)
	m.mustFail(t, m.Copy(t.Context(), m.source, m.folder), "model.safetensors is not the file of maker/tiny")

	write(smollm.WeightsFile, m.content[smollm.WeightsFile])
	write(smollm.ConfigFile, bytes.ReplaceAll(m.content[smollm.ConfigFile], []byte("\n"), []byte("\r\n")))
	if err := m.Copy(t.Context(), m.source, m.folder); err != nil {
		t.Fatal(err)
	}
	smollmtest.Open(t, m.folder)
}
