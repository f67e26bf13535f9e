version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    # These rules are the "does not know" column of ARCHITECTURE.md.
    depguard:
      rules:
        protocol-stays-in-lsp:
          files: ["!**/lsp/**", "!**/bench/**", "!**/internal/lsptest/**", "!$test"]
          deny:
            - { pkg: go.lsp.dev, desc: only lsp speaks the protocol }
        openai-stays-in-model:
          files: ["!**/predict/internal/model/**", "!**/internal/modeltest/**"]
          deny:
            - { pkg: github.com/sashabaranov/go-openai, desc: only model talks to a provider }
        secrets-stay-in-privacy:
          files: ["!**/predict/internal/privacy/**", "!$test"]
          deny:
            - { pkg: predict-lsp/context/redact, desc: only privacy decides what text may be stored or sent }
        sql-stays-in-store:
          files: ["!**/predict/internal/store/**", "!**/context/transcript/opencode*.go", "!$test"]
          deny:
            - { pkg: database/sql, desc: only store and the reader of a database know SQL }
        parts-ignore-the-engine:
          files: ["**/predict/internal/**", "**/context/**", "**/files/**", "!$test"]
          deny:
            - { pkg: predict-lsp/predict$, desc: the engine wires its parts and not the reverse }
            - { pkg: predict-lsp/lsp, desc: the parts know no editor }
        lsp-ignores-formats:
          files: ["**/lsp/*.go", "!$test"]
          deny:
            - { pkg: predict-lsp/context/transcript, desc: the engine reads formats }
        pure-parts:
          files: ["**/predict/internal/local/*.go", "**/predict/internal/rank/*.go", "**/predict/internal/guard/*.go", "!$test"]
          deny:
            - { pkg: os$, desc: this part is pure }
            - { pkg: os/exec, desc: this part is pure }
            - { pkg: net/http, desc: this part is pure }
        text-stands-alone:
          files: ["**/context/text/*.go", "!$test"]
          deny:
            - { pkg: predict-lsp/, desc: text imports no other package }
        files-ignore-conversations:
          files: ["**/files/*.go", "!$test"]
          deny:
            - { pkg: predict-lsp/context/chat, desc: files knows no conversation }
        settings-stand-alone:
          files: ["**/internal/settings/*.go", "!$test"]
          list-mode: lax
          allow: [predict-lsp/internal/project]
          deny:
            - { pkg: predict-lsp/, desc: settings import only project }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
