package candidate

import (
	"sort"
	"strings"
)

// An Outlook is what the typing model expects after some typed text. The zero value expects nothing.
type Outlook struct {
	Paths []Path  // sorted by text; they exclude each other, and their chances add up to 1
	Begun float32 // how likely the half-typed word was before it was begun
}

// A Path is one way in which typed text may go on.
type Path struct {
	Text string
	P    float32
	Open bool // the model has not looked past Text; otherwise what follows it was too unlikely to list
}

// Starting returns the paths whose text starts with prefix.
func (o Outlook) Starting(prefix string) []Path {
	paths := o.Paths[sort.Search(len(o.Paths), func(i int) bool { return o.Paths[i].Text >= prefix }):]
	return paths[:sort.Search(len(paths), func(i int) bool { return !strings.HasPrefix(paths[i].Text, prefix) })]
}
