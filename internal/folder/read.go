package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"predict-lsp/context/text"
)

// LargestFile is the size, in bytes, above which a file is not read.
const LargestFile = 1 << 20

// Why a file is not read.
var (
	ErrSecret   = errors.New("it may hold secrets")
	ErrLink     = errors.New("it is a link, or lies behind one")
	ErrNotText  = errors.New("it is not a text file")
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MB", LargestFile>>20)
)

var (
	secretFolders = strings.Fields(".git .ssh .gnupg .aws .azure .kube .docker .secrets .password-store gcloud")
	secretNames   = strings.Fields(`.env .env.* .env_* .env-* *.env .envrc .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .my.cnf .s3cfg .boto
		.git-credentials .dockercfg .vault-token .*_history id_rsa* id_dsa* id_ecdsa* id_ed25519* kubeconfig *.kubeconfig
		*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.gpg *.ovpn *.secret *.secrets *.tfvars *.tfvars.json *.tfstate *.tfstate.*`)
	// These words make a data file secret, but not source code: secrets.yaml, and not secrets.go.
	secretWords = strings.Fields("secret credential password service-account service_account serviceaccount apikey api_key api-key")
)

// Secret reports whether a slash-separated path is that of a file that usually holds secrets, or of git's own data.
func Secret(rel string) bool {
	parts := strings.Split(strings.ToLower(rel), "/")
	for i, part := range parts {
		// Windows opens ".env." and ".env::$DATA" as .env.
		part, _, _ = strings.Cut(part, ":")
		parts[i] = strings.TrimRight(part, ". ~")
		if slices.Contains(secretFolders, parts[i]) {
			return true
		}
	}
	name := parts[len(parts)-1]
	if path.Ext(name) == "" || text.IsData(name) {
		inSecrets := slices.Contains(parts[:len(parts)-1], "secrets")
		if inSecrets || slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) }) {
			return true
		}
	}
	return slices.ContainsFunc(secretNames, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// StartsBinary reports whether a regular file has a zero byte near its start, which is how git tells.
func StartsBinary(root *os.Root, rel string) bool {
	file, err := root.Open(rel)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8000))
	return bytes.IndexByte(start, 0) >= 0
}

// Stat describes a file or folder, and fails with ErrLink if any step of the way to it is a link.
// Even a link that stays inside root could lead to a secret or ignored file.
func Stat(root *os.Root, rel string) (info fs.FileInfo, err error) {
	var way string
	for part := range strings.SplitSeq(rel, "/") {
		way = path.Join(way, part)
		if info, err = root.Lstat(way); err != nil {
			return nil, err
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return nil, ErrLink
		}
	}
	return info, nil
}

// ReadText returns a file's content, unless it is secret, a link, binary or too large. Ignore rules are the caller's to check.
func ReadText(root *os.Root, rel string) (string, error) {
	if Secret(rel) {
		return "", ErrSecret
	}
	info, err := Stat(root, rel)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || text.IsBinary(rel):
		return "", ErrNotText
	case info.Size() > LargestFile:
		return "", ErrTooLarge
	}
	file, err := root.Open(rel)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, LargestFile+1))
	switch {
	case err != nil:
		return "", err
	case len(content) > LargestFile:
		return "", ErrTooLarge
	case bytes.IndexByte(content, 0) >= 0:
		return "", ErrNotText
	}
	return string(content), nil
}
