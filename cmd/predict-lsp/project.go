package main

import (
	"os"

	"predict-lsp/internal/project"
	"predict-lsp/internal/settings"
)

// currentProject returns the root of the project that holds the current directory.
func currentProject() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	return project.Of(dir).Root
}

// loadSettings returns the settings in force in the current directory.
func loadSettings() (settings.Settings, error) {
	effective, err := settings.Load(currentProject(), nil)
	return effective.Settings, err
}
