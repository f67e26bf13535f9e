package files

import (
	"fmt"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
)

func BenchmarkRepository(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			dir := gittest.Folder(b, nil)
			name := func(i int) string { return fmt.Sprintf("area%d/package%d/file%d.go", i/2000, i/25, i) }
			for i := range size {
				gittest.Write(b, dir, name(i), storeGo)
			}
			age(b, dir)
			gittest.Git(b, dir, "init")
			gittest.Commit(b, dir)
			gittest.Write(b, dir, name(size-1), strings.Replace(storeGo, "1", "11", 1))
			age(b, dir+"/"+name(size-1))
			snapshot := func(w *Workspace) Snapshot {
				s := w.Snapshot(b.Context(), Hints{Reply: "I changed file7.go."})
				if len(s.Changes) != 2 || s.Changes[0].Added == 0 {
					b.Fatalf("changes = %+v", s.Changes)
				}
				return s
			}
			b.Run("first", func(b *testing.B) {
				for b.Loop() {
					snapshot(open(b, dir))
				}
			})
			w := open(b, dir)
			s := snapshot(w)
			b.Run("unchanged", func(b *testing.B) {
				for b.Loop() {
					snapshot(w)
				}
			})
			b.Run("has", func(b *testing.B) {
				for b.Loop() {
					if !s.Has("package20/file500.go") || s.Has("absent.go") {
						b.Fatal("wrong answer")
					}
				}
			})
		})
	}
}
