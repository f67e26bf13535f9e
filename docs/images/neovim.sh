#!/usr/bin/env bash
# Takes docs/images/neovim.png: real Neovim and the given server, with no model, on a fresh install.
# Needs Neovim 0.12, git and Debian's xvfb, xauth, xterm, imagemagick and fonts-jetbrains-mono.
set -euo pipefail

server=$(realpath "${1:?usage: neovim.sh SERVER}")
images=$(dirname "$(realpath "$0")")
if [[ ${2:-} != on-virtual-display ]]; then
  exec xvfb-run --auto-servernum --server-args='-screen 0 2400x1400x24' "$0" "$server" on-virtual-display
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir -p "$home/shop" "$home/.local/state/nvim"
echo yes >"$home/.local/state/nvim/predict-lsp-offered" # or the first chat mentions set-up
cd "$home/shop"
git init --quiet

cat >retry.go <<'GO'
package shop

// Retry calls send until it succeeds.
func Retry(send func() error) error {
	wait := 100 * time.Millisecond
	for try := 1; ; try++ {
		err := send()
		if err == nil || try == 5 {
			return err
		}
		time.Sleep(wait)
		wait *= 2
	}
}
GO

cat >chat.md <<'CHAT'
## User

checkout fails when the payment API is slow

## Assistant

It gave up after one try. `Retry` in `retry.go` now
makes five, and doubles the wait each time.

Want me to add tests for the backoff?

## User


CHAT

cat >"$home/init.lua" <<'LUA'
vim.opt.runtimepath:append(vim.env.PLUGIN)
require("predict-lsp").setup({ cmd = { vim.env.SERVER } })

vim.o.termguicolors, vim.o.background, vim.o.tabstop, vim.o.cmdheight = true, "dark", 4, 0
vim.o.statusline = " %t%=%{v:lua.require'predict-lsp'.statusline()} "
vim.opt.fillchars = { eob = " " }
vim.cmd.colorscheme("catppuccin")
vim.schedule(function()
  vim.cmd("edit retry.go | setlocal number")
  vim.cmd("botright 72vsplit chat.md | setlocal nonumber signcolumn=yes:1")
  vim.cmd("$ | startinsert")
end)

vim.fn.timer_start(200, function()
  if require("predict-lsp").suggestion() then
    vim.cmd.redraw()
    vim.fn.writefile({ vim.env.WINDOWID }, vim.env.HOME .. "/window")
  end
end, { ["repeat"] = -1 })
LUA

env -i HOME="$home" PATH="$PATH" LANG=C.UTF-8 DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" \
  PLUGIN="$images/../../editors/neovim" SERVER="$server" \
  xterm -fa 'JetBrains Mono' -fs 20 -geometry 118x16 -b 24 -bw 0 -bg '#1e1e2e' -cr '#f5e0dc' -tn xterm-256color \
  -xrm 'XTerm*alwaysHighlight: true' -e nvim -n -i NONE -u "$home/init.lua" &
terminal=$!
trap 'kill "$terminal"; wait; rm -rf "$home"' EXIT

until [[ -s $home/window ]]; do
  ((SECONDS < 60)) || { echo "no ghost text appeared" >&2 && exit 1; }
  sleep 0.2
done
sleep 1 # for xterm to paint
import -window "$(cat "$home/window")" -strip "$images/neovim.png"
