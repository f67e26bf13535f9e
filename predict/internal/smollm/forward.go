package smollm

import (
	"math"
	"slices"
	"sync"

	"predict-lsp/predict/internal/smollm/kernel"
)

// A pass takes a batch of tokens through the layers. Its arrays hold a row for each token.
type pass struct {
	shape   shape
	strands []strand
	fresh   []*State

	stream    []float32 // what each layer adds to
	narrow    []float32 // as wide as the stream
	wide      []float32 // queries, keys and values; or gates and what they let through
	inner     []float32
	rotations []rotation
	vectors   kernel.Vectors
	entries   []*kernel.Entry
	scores    []float32
}

// passes are reused, so that a step leaves little garbage.
var passes = sync.Pool{New: func() any { return new(pass) }}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func row(rows []float32, i, width int) []float32 { return rows[i*width:][:width] }

// forward fills in the strands' new states.
func (m *Model) forward(strands []strand) {
	p := passes.Get().(*pass)
	p.begin(m.shape, strands)
	width := int(m.shape.Width)
	for i, s := range p.fresh {
		m.weights.embedding.Row(row(p.stream, i, width), int(s.token))
		p.rotations[i].set(s.length-1, m.shape.Theta)
	}
	for depth := range m.weights.layers {
		p.attend(&m.weights.layers[depth], depth)
		p.feed(&m.weights.layers[depth])
	}
	p.normalise(m.weights.finalNorm)
	for i, s := range p.fresh {
		s.output = slices.Clone(row(p.narrow, i, width))
	}
	p.strands, p.fresh = nil, nil
	clear(p.entries)
	passes.Put(p)
}

func (p *pass) begin(s shape, strands []strand) {
	p.shape, p.strands = s, strands
	longest := 0
	for _, strand := range strands {
		p.fresh = append(p.fresh, strand.states[strand.known:]...)
		longest = max(longest, len(strand.states))
	}
	count := len(p.fresh)
	p.stream, p.narrow = resize(p.stream, count*int(s.Width)), resize(p.narrow, count*int(s.Width))
	p.inner, p.rotations = resize(p.inner, count*int(s.Inner)), resize(p.rotations, count)
	p.entries = resize(p.entries, longest)
}

// normalise copies the stream to narrow, with each row divided by its root mean square and multiplied by gains.
func (p *pass) normalise(gains []float32) {
	for i := range p.fresh {
		in, out := row(p.stream, i, len(gains)), row(p.narrow, i, len(gains))
		var squares float32
		for _, v := range in {
			squares += v * v
		}
		scale := float32(1 / math.Sqrt(float64(squares/float32(len(in))+p.shape.Epsilon)))
		for j, gain := range gains {
			out[j] = in[j] * scale * gain
		}
	}
}

// project multiplies the normalised stream into wide.
func (p *pass) project(gains []float32, m kernel.Matrix) {
	p.normalise(gains)
	p.vectors.Set(p.narrow, m.Columns())
	p.wide = resize(p.wide, len(p.fresh)*len(m.Scales))
	m.Multiply(p.wide, &p.vectors)
}

// addToStream adds the product of m and x.
func (p *pass) addToStream(m kernel.Matrix, x []float32) {
	p.vectors.Set(x, m.Columns())
	m.Multiply(p.narrow, &p.vectors)
	stream := p.stream[:len(p.narrow)]
	for i, v := range p.narrow {
		stream[i] += v
	}
}

func head(rows []float32, n int) *kernel.Head { return (*kernel.Head)(rows[n*kernel.HeadSize:]) }

func (p *pass) attend(l *layer, depth int) {
	p.project(l.attentionNorm, l.queryKeyValue)
	heads, keyHeads := p.shape.heads(), int(p.shape.KeyHeads)
	perToken, group := heads+2*keyHeads, heads/keyHeads
	for i, s := range p.fresh {
		for h := range heads + keyHeads {
			p.rotations[i].apply(head(p.wide, i*perToken+h))
		}
		s.entries[depth] = make([]kernel.Entry, keyHeads)
		for k := range keyHeads {
			s.entries[depth][k].Set(head(p.wide, i*perToken+heads+k), head(p.wide, i*perToken+heads+keyHeads+k))
		}
	}
	for k := range keyHeads {
		i := 0
		for _, strand := range p.strands {
			for at, s := range strand.states {
				p.entries[at] = &s.entries[depth][k]
			}
			for at := strand.known; at < len(strand.states); at++ {
				for h := k * group; h < (k+1)*group; h++ {
					kernel.Attend(head(p.narrow, i*heads+h), head(p.wide, i*perToken+h), p.entries[:at+1], &p.scores)
				}
				i++
			}
		}
	}
	p.addToStream(l.output, p.narrow)
}

// feed is the feed-forward half of a layer, in which SiLU of each gate scales its partner.
func (p *pass) feed(l *layer) {
	p.project(l.feedNorm, l.gateUp)
	inner := int(p.shape.Inner)
	for i := range p.fresh {
		gates, partners, out := row(p.wide, 2*i, inner), row(p.wide, 2*i+1, inner), row(p.inner, i, inner)
		copy(out, gates)
		kernel.Exp(out, 0)
		for j, power := range out {
			out[j] = power / (1 + power) * gates[j] * partners[j]
		}
	}
	p.addToStream(l.down, p.inner)
}

// A rotation encodes a position, by turning each number of a head's first half with its partner in the second.
type rotation [kernel.HeadSize / 2]struct{ sin, cos float32 }

func (r *rotation) set(position int, theta float32) {
	angle, slower := float64(position), math.Pow(float64(theta), -1/float64(len(r)))
	for i := range r {
		sin, cos := math.Sincos(angle)
		r[i].sin, r[i].cos = float32(sin), float32(cos)
		angle *= slower
	}
}

func (r *rotation) apply(h *kernel.Head) {
	for i, by := range r {
		a, b := h[i], h[i+len(r)]
		h[i], h[i+len(r)] = a*by.cos-b*by.sin, b*by.cos+a*by.sin
	}
}
