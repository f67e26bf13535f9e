package main

import (
	"os"

	"predict-lsp/files"
	"predict-lsp/internal/settings"
)

// currentProject returns the root of the project that holds the current directory.
func currentProject() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	return files.Root(dir)
}

// loadSettings returns the settings in force in the current directory.
func loadSettings() (settings.Settings, error) {
	effective, err := settings.Load(currentProject(), nil)
	return effective.Settings, err
}
