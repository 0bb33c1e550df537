# shellcheck shell=bash source-path=SCRIPTDIR
. "$(dirname "$0")/terminal.bash"
new_world w.rpgdb "INSERT INTO items (id, name) VALUES (меч, 'Меч'), (sword, '大きな剣'), (trap, 'a' || char(27) || ']2;owned' || char(7, 155));
UPDATE game SET title = items[trap].name; UPDATE heroes SET name = items[trap].name; UPDATE zones SET name = items[trap].name;"
state() { mux display-message -p "$1"; }
is_restored() {
    same "$(state '#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{keypad_cursor_flag}')" '0 0 1 0'
    same "$(stty -g <"$(state '#{pane_tty}')")" "$(cat modes)"
}
start_known() {
    start "stty -g >modes; sh -c 'echo \$\$ >pid; exec rpgdb shell w.rpgdb'"
    see 'F2 Console'
}

# Cyrillic and wide letters keep their columns, and control characters are spelled out.
start_known
enter 'SELECT name, id FROM items;'
see ' 大きな剣 {14}│ sword' ' Меч {19}│ меч' ' a\\x1b]2;owned\\x07\\x9b +│ trap'
write "SELECT '剣ж' || items[ме"
keys Tab
write '].name AS x;'
keys C-a M-f M-f Left BSpace Enter
see ' жМеч'
for pane in F3 F4 F5 F6 F1; do
    keys "$pane"
    for size in '-x 200 -y 60' '-x 41 -y 12' '-x 10 -y 3' '-x 80 -y 24'; do
        # shellcheck disable=SC2086
        mux resize-window $size
        if [[ $size == *' 3' ]]; then see 'too small|The window'; else see 'F7 Undo'; fi
    done
done
[[ $(state '#{pane_title}') != *owned* ]] || fail "a world's text reached the terminal"

# Suspended, and back.
keys F2 C-d
see '\[ended 0\]'
enter 'clear; rpgdb shell w.rpgdb'
see 'F2 Console'
write 'SELECT 1234'
keys C-z
see 'Stopped'
is_restored
enter 'fg'
see '› SELECT 1234'
keys C-c

# However it ends, the terminal is as it was.
keys C-d
gone 'F2 Console'
is_restored
for signal in TERM SEGV; do
    start_known
    kill -s "$signal" "$(cat pid)"
    see '\[ended [0-9]+\]'
    is_restored
done

# A closed terminal ends it, in the middle of a change too, and loses nothing that was saved or typed.
for last in 'SELECT unfinished' 'UPDATE party SET gold = 2; SELECT count(*) FROM series(1, 100000000000);'; do
    start_known
    enter 'UPDATE party SET gold = gold + 7;'
    see 'Saved: 1 row of party changed'
    enter "$last"
    see 'SELECT unfinished|Working'
    mux kill-session
    eventually 'the program has ended' test ! -e "/proc/$(cat pid)/cwd"
done
holds w.rpgdb 'SELECT party.gold' 14
grep -q 'SELECT unfinished' state/rpgdb/history

# NO_COLOR: what is chosen is reversed, and the view is dots.
rpgdb query w.rpgdb -c "UPDATE heroes SET name = 'Hero'; UPDATE game SET title = 'Plain';
DELETE FROM items; UPDATE zones SET name = NULL"
start 'NO_COLOR=1 rpgdb shell w.rpgdb'
see_styled '7m F2 Console'
keys F5
see '· · ·'
lacks $'\e\\[([0-9]+;)*[34][0-8]' -e || fail 'the map has colour'
keys F6
see '⣿|⠤|⣀'
lacks $'\e\\[([0-9]+;)*[34][0-8]' -e || fail 'the view has colour'

# What cannot start says why, on a terminal that is still usable.
start 'stty -g >modes; TERM=dumb rpgdb shell w.rpgdb; rpgdb shell missing.rpgdb'
see 'cannot show a screen' 'missing.rpgdb' '\[ended 1\]'
is_restored
