#!/usr/bin/env bash
# Drives real Helix, set up with languages.toml, through its popup. Needs hx and tmux; the argument is the server.
set -euo pipefail

server=$(realpath "${1:?usage: test.sh SERVER}")
here=$(dirname "$(realpath "$0")")
hx --version
tmux -V

home=$(mktemp -d)
terminal() { tmux -S "$home/tmux" "$@"; }
trap 'terminal kill-server 2>/dev/null; rm -rf "$home"' EXIT
mkdir -p "$home/.config/helix" "$home/bin" "$home/project"
cp "$here/languages.toml" "$home/.config/helix/"
ln -s "$server" "$home/bin/predict-lsp"
cd "$home/project"

as_user() { env -i HOME="$home" PATH="$home/bin:$PATH" LANG=C.UTF-8 HELIX_RUNTIME="${HELIX_RUNTIME:-}" "$@"; }
press() { terminal send-keys "$@"; }
type_text() { terminal send-keys -l -- "$1"; }
on_screen() { [[ $(terminal capture-pane -p) =~ $1 ]]; }
counted() { [[ $(as_user predict-lsp stats --json) =~ \"($1)\":\ *$2[^0-9] ]]; }

await() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "FAIL  gave up on: $*"
      terminal capture-pane -p
      as_user predict-lsp stats --json
      exit 1
    fi
    sleep 0.1
  done
}

# Escape and a quick next key would be read as one Alt key.
normal_mode() {
  press Escape
  await on_screen ' NOR '
}

# A popup row ends in the item's kind. Asking again covers a server that was still starting.
popup_opens() {
  on_screen ' text *(▐|'$'\n)' || { press C-x && sleep 1 && false; }
}

reply() {
  printf '\n\n## Assistant\n\n%s\n\n## User\n\n' "$1" >"$home/reply"
  normal_mode
  type_text ":append-output cat $home/reply; echo"
  press Enter
  await on_screen "$1"
  type_text 'geA'
  await on_screen ' INS '
}

printf '## User\n\nfix the parser\n\n## Assistant\n\nFixed. Want me to add tests?\n\n## User\n\n\n' >chat.md
as_user tmux -S "$home/tmux" -f /dev/null new-session -d -x 120 -y 50 hx chat.md
await on_screen ' NOR '

type_text 'gei'
await popup_opens
press Tab Enter C-s
await on_screen '\[\+\]'
normal_mode
type_text ':write'
press Enter
await on_screen 'written'
taken=$(tail -n 1 chat.md)
[[ -n $taken ]] || { echo "FAIL  the popup inserted nothing" && exit 1; }
echo "ok    the popup fills the empty prompt: $taken"

type_text 'A'
await on_screen ' INS '
reply 'They are in place. Shall I update the changelog'
await counted accepted 1
await counted prompts 1
echo "ok    sending it counts as accepted, although Helix runs no command"

type_text 'explain how tokens get their positions'
await on_screen 'their positions'
reply 'The lexer counts bytes'
await counted prompts 2
await counted accepted 1
echo "ok    a prompt of one's own is learnt and does not count as accepted"

type_text 'explain how tok'
await popup_opens
await on_screen 'tokens[a-z ]* text'
echo "ok    the popup continues typed text"
