# shellcheck shell=bash
# What the tests of the screens share. Each is run as `bash TEST RPGDB`, and drives that program in a tmux of its own.
# A test never waits for a time, only for what the screen shows.
set -euo pipefail

folder=$(mktemp -d)
mkdir "$folder/bin"
ln -s "$(realpath "$1")" "$folder/bin/rpgdb"
cd "$folder"
export PATH=$folder/bin:$PATH LC_ALL=C.UTF-8 XDG_STATE_HOME=$folder/state XDG_CACHE_HOME=$folder/cache SHELL=/bin/sh
unset NO_COLOR VISUAL EDITOR TMUX
printf '%s\n' 'set -g status off' 'set -g default-terminal tmux-256color' 'set -s escape-time 0' 'set -s exit-empty off' >tmux.conf

mux() { tmux -u -f tmux.conf -S "$folder/socket" "$@"; }
trap 'mux kill-server 2>/dev/null || true; rm -rf "$folder"' EXIT

fail() {
    echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $1"
    screen || true
    exit 1
}

# start COMMAND [COLUMNS ROWS] gives it a new terminal, where `[ended N]` follows its exit.
start() {
    mux kill-session 2>/dev/null || true
    mux new-session -d -x "${2:-80}" -y "${3:-24}" "$1; echo \"[ended \$?]\"; exec sh"
}

screen() { mux capture-pane -p "$@"; }

# eventually WHAT COMMAND... gives up after $PATIENCE seconds.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE:-60}))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "never true: $1"
        sleep 0.03
    done
}

shows() { [[ $(screen "${@:2}") =~ $1 ]]; }
lacks() { ! shows "$@"; }
# These take extended regular expressions. `see_styled` matches the escape sequences of colours too.
see() { for pattern; do eventually "the screen has $pattern" shows "$pattern"; done; }
see_styled() { eventually "the screen has $1" shows "$1" -e; }
gone() { eventually "the screen lacks $1" lacks "$1"; }

keys() { mux send-keys "$@"; }
# tmux would take a last semicolon for the end of its own command.
write() { mux send-keys -l -- "${1/%;/\\;}"; }
enter() { write "$1" && keys Enter; }
paste_text() { printf %s "$1" | mux load-buffer - && mux paste-buffer -p; }

# mouse BUTTON COLUMN ROW M|m, from 1: button 0 is the left, and 32 a drag with it; m lets go.
mouse() { write $'\e'"[<$1;$2;$3$4"; }
click() { mouse 0 "$1" "$2" M && mouse 0 "$1" "$2" m; }

same() { [[ $1 == "$2" ]] || fail "expected '$2', and got '$1'"; }
# holds WORLD QUERY ROWS: what another program reads from the world, without headings.
holds() {
    gone 'saving…' 2>/dev/null
    same "$(rpgdb query "$1" -c "$2" --format csv | tail -n +2)" "$3"
}

# new_world NAME [RQL]: only travel and the view, so that no other module's rules or rows matter.
new_world() {
    mkdir seed
    printf '%s\n' '-- rpgdb world, format 1' 'USE travel, view;' >seed/world.rql
    rpgdb query seed -c "${2:-SELECT 1}" >/dev/null
    rpgdb copy seed "$1" 2>/dev/null
    rm -r seed
}

open_shell() {
    start "rpgdb shell $1" "${@:2}"
    see 'F2 Console'
}
