package text

import (
	"regexp"
	"sync"
)

// Lazy returns a regular expression that is compiled when it is first needed, so that starting up compiles none.
//
//go:noinline // or each of its many calls brings closures of its own
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
