package files

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/git"
)

// comparedFiles caps the untracked files that are read in search of a deleted one.
const comparedFiles = 50

// pairMoves finds files that were moved without git being told, which it reports as one deleted and one untracked.
// They have the same content, or else the same name.
func (r *ranking) pairMoves(tracked, untracked []string) {
	byBlob, byName := map[string]string{}, map[string]string{}
	idLength := 0
	for _, rel := range tracked {
		if entry := r.view.Status.Changes[rel]; entry.Kind == git.Deleted {
			byBlob[entry.Blob], byName[path.Base(rel)], idLength = rel, rel, len(entry.Blob)
		}
	}
	if len(byBlob) == 0 {
		return
	}
	for _, rel := range untracked[:min(len(untracked), comparedFiles)] {
		file := r.files[rel]
		if file == nil {
			continue
		}
		text, _ := folder.ReadText(r.disk, rel)
		from, same := byBlob[blobID(text, idLength)]
		if same = same && text != ""; !same {
			from = byName[path.Base(rel)]
		}
		switch {
		case same && folder.Secret(from):
			r.files[rel] = nil
		case from != rel && r.files[from] != nil:
			file.Kind, file.From, r.files[from] = git.Renamed, from, nil
		}
	}
}

// blobID is git's name for content, in a repository whose ids have that many digits.
func blobID(content string, digits int) string {
	hash := sha256.New()
	if digits == hex.EncodedLen(sha1.Size) {
		hash = sha1.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(content), content)
	return hex.EncodeToString(hash.Sum(nil))
}
