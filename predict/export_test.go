package predict

import "net/http"

// WithTransport returns options whose model is reached through transport and not the network.
func WithTransport(options Options, transport http.RoundTripper) Options {
	options.transport = transport
	return options
}
