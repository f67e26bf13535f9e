version: 2
project_name: predict-lsp

before:
  hooks:
    - scripts/completions

builds:
  - main: ./cmd/predict-lsp
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - ARCHITECTURE.md
      - CHANGELOG.md
      - completions/*
      - docs/*.md
      - docs/images/*.png
      - editors/claude-code/.claude-plugin/*.json
      - editors/claude-code/client/*
      - editors/claude-code/hooks/*
      - editors/pi/*.ts
      - editors/pi/package.json
      - editors/neovim/doc/*
      - editors/neovim/lua/**/*
      - testdata/examples/*

snapshot:
  version_template: "{{ incpatch .Version }}-{{ .ShortCommit }}"

# The project is not published anywhere.
release:
  disable: true
changelog:
  disable: true
