package settings

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

const folder = "predict-lsp"

// File returns the path of the user's settings, or of their settings for the project with this id.
// A project's file lives beside the user's, so that cloning a repository can never change a setting.
func File(id string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	if id == "" {
		return filepath.Join(dir, folder, "config.toml"), nil
	}
	sum := sha256.Sum256([]byte(id))
	name := filepath.Base(id)
	if filepath.Dir(id) == id {
		name = "root"
	}
	return filepath.Join(dir, folder, "projects", fmt.Sprintf("%s-%x.toml", name, sum[:4])), nil
}

// DataDir returns the folder that holds the store. It may not exist yet.
func DataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, folder), nil
	}
	base, below := os.UserHomeDir, filepath.Join(".local", "share")
	switch runtime.GOOS {
	case "darwin":
		base, below = os.UserConfigDir, ""
	case "windows":
		base, below = os.UserCacheDir, "" // LocalAppData, which does not roam
	}
	dir, err := base()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, below, folder), nil
}
