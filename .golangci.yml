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
          files:
            - "**/context/reply/*.go"
            - "**/predict/internal/guard/*.go"
            - "**/predict/internal/local/*.go"
            - "**/predict/internal/nextstep/*.go"
            - "**/predict/internal/rank/*.go"
            - "**/predict/internal/scene/*.go"
            - "**/predict/internal/suggest/*.go"
            - "!$test"
          deny:
            - { pkg: os$, desc: this part is pure }
            - { pkg: os/exec, desc: this part is pure }
            - { pkg: net/http, desc: this part is pure }
            - { pkg: predict-lsp/predict/internal/session, desc: this part starts no job }
            - { pkg: predict-lsp/predict/internal/store, desc: this part is given what is stored }
            - { pkg: predict-lsp/predict/internal/model, desc: this part is given what a model said }
        readers-ignore-predictors:
          files: ["**/context/**", "**/files/*.go", "!$test"]
          deny:
            - { pkg: predict-lsp/predict, desc: reading knows no predictor }
        privacy-ignores-its-users:
          files: ["**/predict/internal/privacy/*.go", "!$test"]
          deny:
            - { pkg: net/http, desc: privacy sends nothing }
            - { pkg: predict-lsp/predict/internal/store, desc: the store takes what privacy made }
            - { pkg: predict-lsp/predict/internal/model, desc: the client takes what privacy made }
        typing-ranks-nothing:
          files: ["**/predict/internal/typing/*.go", "**/predict/internal/smollm/**", "!$test"]
          deny:
            - { pkg: predict-lsp/predict/internal/rank, desc: it publishes probabilities }
            - { pkg: predict-lsp/predict/internal/local, desc: it publishes probabilities }
            - { pkg: predict-lsp/predict/internal/store, desc: it keeps nothing }
        model-ignores-scenes:
          files: ["**/predict/internal/model/*.go", "!$test"]
          deny:
            - { pkg: predict-lsp/predict/internal/scene, desc: ask decides what is asked }
        project-stands-alone:
          files: ["**/internal/project/*.go", "!$test"]
          list-mode: lax
          allow: [predict-lsp/internal/git]
          deny:
            - { pkg: predict-lsp/, desc: project knows no settings or conversations }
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
