package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const defaultEndpoint = "https://huggingface.co"

// patience is how long a server may send nothing.
var patience = 2 * time.Minute

// A download is one file on its way to path.
type download struct {
	release  Release
	file     File
	path     string
	progress func(have int64)
}

func (d download) run(ctx context.Context) error {
	endpoint, err := url.Parse(cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), defaultEndpoint))
	if err != nil || endpoint.Host == "" {
		return errors.New("HF_ENDPOINT must be a URL such as " + defaultEndpoint)
	}
	resumed := d.have() > 0
	err = d.complete(ctx, endpoint)
	if resumed && errors.Is(err, errDiffers) { // the fault may be in the part that was already here
		err = d.complete(ctx, endpoint)
	}
	if err != nil {
		return fmt.Errorf("cannot download %s from %s: %w", d.file.Name, endpoint.Host, err)
	}
	return nil
}

func (d download) have() int64 {
	info, err := os.Stat(d.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// complete asks for the rest for as long as that gains something. A wrong file is removed, and a partial one is kept.
func (d download) complete(ctx context.Context, endpoint *url.URL) error {
	for have := d.have(); have < d.file.Size; have = d.have() {
		err := d.fetch(ctx, endpoint, d.release.Revision, have)
		if _, refused := errors.AsType[refusal](err); refused {
			// Some mirrors keep only the main branch. The hash still decides.
			err = d.fetch(ctx, endpoint, "main", have)
		}
		if err == nil {
			break
		} else if d.have() <= have {
			return err
		}
	}
	err := d.file.check(d.path)
	if errors.Is(err, errDiffers) {
		return errors.Join(err, os.Remove(d.path))
	}
	d.progress(d.file.Size)
	return err
}

// A refusal is an HTTP status that brings no file.
type refusal int

func (r refusal) Error() string {
	return fmt.Sprintf("it answered %d %s", int(r), http.StatusText(int(r)))
}

// fetch makes one request, for the bytes after have.
func (d download) fetch(ctx context.Context, endpoint *url.URL, revision string, have int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(fmt.Errorf("it sent nothing for %v", patience)) })
	defer stall.Stop()

	address := endpoint.JoinPath(d.release.Repository, "resolve", revision, d.file.Name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), errors.Unwrap(err)) // without the URL, which after a redirect is long and signed
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		have = 0
	} else if response.StatusCode != http.StatusPartialContent {
		return refusal(response.StatusCode)
	}

	file, err := os.OpenFile(d.path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	arrived := writerFunc(func(n int) {
		stall.Reset(patience)
		have += int64(n)
		d.progress(have)
	})
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(file, have), arrived), io.LimitReader(response.Body, d.file.Size-have))
	return errors.Join(err, file.Close())
}

// A writerFunc is told how much is written to it.
type writerFunc func(n int)

func (f writerFunc) Write(p []byte) (int, error) {
	f(len(p))
	return len(p), nil
}
