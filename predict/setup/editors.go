package setup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

func tools() []tool {
	return append([]tool{
		{id: "neovim", programs: []string{"nvim"}, folder: neovimFolder(), offer: neovimOffer, install: installNeovim},
		{id: "vscode", programs: []string{"code", "code-insiders"}, folder: inHome("", ".vscode"), offer: vscodeOffer},
		{id: "helix", programs: []string{"hx", "helix"}, folder: helixFolder(), offer: helixOffer},
		{id: "emacs", programs: []string{"emacs"}, offer: emacsOffer},
	}, agents()...)
}

const (
	neovim plugin = "neovim"
	// loaderMark begins the one file that is written among the person's own. Without it, that file is theirs.
	loaderMark = "-- Written by `predict-lsp setup`."
	loader     = loaderMark + ` Delete this file to remove the plugin.
-- To give it options, add your own file that calls require("predict-lsp").setup() in after/plugin/.
if vim.fn.has("nvim-0.12") == 1 and not package.loaded["predict-lsp"] then
  local folder = "%s"
  vim.opt.runtimepath:append(folder)
  if not vim.uv.fs_stat(folder .. "/doc/tags") then
    pcall(vim.cmd.helptags, vim.fn.fnameescape(folder .. "/doc"))
  end
  require("predict-lsp").setup({ cmd = { "%s" } })
end
`
)

func neovimFolder() string {
	if runtime.GOOS == "windows" && os.Getenv("XDG_CONFIG_HOME") == "" {
		return inHome("LocalAppData", "AppData/Local", "nvim")
	}
	return inHome("XDG_CONFIG_HOME", ".config", "nvim")
}

func loaderPath() string { return filepath.Join(neovimFolder(), "plugin", "predict-lsp.lua") }

func loaderText() string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	return fmt.Sprintf(loader, quoted(neovim.folder()), quoted(server()))
}

func neovimOffer() Offer {
	offer := Offer{Title: "Install the Neovim plugin", Detail: fmt.Sprintf(
		"Copies it to %s and writes %s, which loads it in Neovim 0.12 or later.", short(neovim.folder()), short(loaderPath()))}
	written, _ := os.ReadFile(loaderPath())
	switch {
	case string(written) == loaderText() && neovim.current():
		offer.Done, offer.Detail = true, short(loaderPath())+" loads it."
	case strings.HasPrefix(string(written), loaderMark):
		offer.Title = "Update the Neovim plugin"
	case neovimConfigured():
		offer.Done, offer.Detail = true, "Your own configuration loads it."
	}
	return offer
}

func neovimConfigured() (found bool) {
	_ = fs.WalkDir(os.DirFS(neovimFolder()), ".", func(name string, _ fs.DirEntry, _ error) error {
		if name == ".git" || name == "pack" {
			return fs.SkipDir
		}
		if found = slices.Contains([]string{".lua", ".vim"}, filepath.Ext(name)) && names(filepath.Join(neovimFolder(), name)); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func installNeovim(context.Context) (string, error) {
	if written, err := os.ReadFile(loaderPath()); err == nil && !strings.HasPrefix(string(written), loaderMark) {
		return "", fmt.Errorf("%s is your own file, so it was left as it is", short(loaderPath()))
	}
	if err := neovim.unpack(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(loaderPath()), 0o755); err != nil {
		return "", err
	}
	if err := os.WriteFile(loaderPath(), []byte(loaderText()), 0o644); err != nil {
		return "", err
	}
	return "Wrote " + short(loaderPath()) + ". Restart Neovim; `:checkhealth predict-lsp` checks it.", nil
}

func vscodeOffer() Offer {
	offer := Offer{Title: "Install the VS Code extension"}
	installed, _ := fs.Glob(os.DirFS(inHome("", "")), ".vscode*/extensions/predict-lsp.predict-lsp-*")
	if offer.Done = len(installed) > 0; offer.Done {
		offer.Detail = "It is installed."
		return offer
	}
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	offer.Detail = "It is built from a clone of predict-lsp, with Node 24:"
	offer.Manual = fmt.Sprintf("cd editors/vscode && npm ci && npm run package -- %s\ncode --install-extension dist/predict-lsp-%[1]s.vsix", platform)
	return offer
}

func helixFolder() string {
	if runtime.GOOS == "windows" {
		return inHome("AppData", "AppData/Roaming", "helix")
	}
	return inHome("XDG_CONFIG_HOME", ".config", "helix")
}

func helixOffer() Offer {
	file := filepath.Join(helixFolder(), "languages.toml")
	offer := Offer{Title: "Add the server to Helix"}
	if offer.Done = names(file); offer.Done {
		offer.Detail = short(file) + " names it."
		return offer
	}
	offer.Detail = "Suggestions come in its completion popup. Add this to " + short(file) + ":"
	offer.Manual = "[language-server.predict-lsp]\ncommand = " + strconv.Quote(server()) +
		"\n\n[[language]]\nname = \"markdown\"\nlanguage-servers = [\"predict-lsp\", \"marksman\", \"markdown-oxide\"]"
	return offer
}

func emacsOffer() Offer {
	offer := Offer{Title: "Add the server to Emacs"}
	files := []string{inHome("", ".emacs"), inHome("", ".emacs.d", "init.el"), inHome("XDG_CONFIG_HOME", ".config", "emacs", "init.el")}
	if offer.Done = slices.ContainsFunc(files, names); offer.Done {
		offer.Detail = "Your init file names it."
		return offer
	}
	offer.Detail = "With Eglot, suggestions come through completion-at-point; docs/other-editors.md also covers lsp-mode. Add this to your init file:"
	offer.Manual = "(with-eval-after-load 'eglot\n  (add-to-list 'eglot-server-programs '(markdown-mode " + strconv.Quote(server()) + ")))\n" +
		"(add-hook 'markdown-mode-hook #'eglot-ensure)"
	return offer
}
