# shellcheck shell=bash source-path=SCRIPTDIR
. "$(dirname "$0")/terminal.bash"
new_world w "INSERT INTO zones (id, gx, gy, name) VALUES (b1, 1, 0, 'Eastmarch');
INSERT INTO monsters (id, name, hp) VALUES (wolf, 'Wolf', 12); UPDATE party SET x = 20, y = 20;"
count() { holds w "SELECT count(*) FROM geo WHERE $1" "$2"; }
open_shell w
keys F5
see 'a1:20:20' '· +plain' '3 ♣ +forest' '! +enemy'

# Pen, line, rectangle and fill.
keys Up 3 Space
see "UPDATE geo SET terrain = forest WHERE cell = 'a1:20:21';" '1 cell painted'
keys 2 l Right Space Right Right Right Up Up Space
see "line\('a1:21:21'," '6 cells painted'
keys g
enter 'a1:38:2'
keys 6 r Space Right Right Right Up Up Space
see 'wx BETWEEN 38 AND 41 AND wy BETWEEN 2' 'b1:1:4 +Eastmarch'
count 'terrain = water' 12
keys 5 f Space
see "flood\('b1:1:4'\)" '12 cells painted'
count 'terrain = swamp' 12
same "$(sed -n 36p w/zones/b1.txt | cut -c 3-5)" '...'

# A drag of the mouse is one statement, with no gaps.
keys g
enter 'a1:10:30'
see 'a1:10:30'
keys Escape
click 27 12
see 'a1:11:30'
keys 7 p
mouse 0 25 12 M
mouse 32 33 12 M
mouse 0 33 12 m
see '5 cells painted'
holds w 'SELECT min(x), max(x), y FROM geo WHERE terrain = wall GROUP BY y' '10,14,30'

# Encounters are placed, told of, moved, edited and removed.
keys e Enter
enter 'wol'
see 'INSERT INTO encounters' 'wolf_a1 wolf'
keys v Up v
see "SET cell = 'a1:14:31'"
holds w 'SELECT id, cell, kind, monster FROM encounters' 'wolf_a1,a1:14:31,enemy,wolf'
keys Enter
see 'monster │ wolf'
keys Down Down Enter C-u
enter '15'
see 'x │ 15'
keys Escape
see 'a1:15:31'
keys x
see 'DELETE FROM encounters WHERE id = wolf_a1;'
keys u
see 'Undone: DELETE'
count enemy 1

# The rows of a query light up, in the zone and on the whole world.
keys F2
enter 'SELECT cell FROM geo WHERE terrain = swamp;'
see 'F5 shows 12 cells'
keys F5
see '12 lit' 'b1:0:2'
see_styled '(38|48);5;207m'
keys n
see 'b1:1:2'
keys c w
see 'a1.{18}b1'
eventually 'the lights are out' lacks ';5;207m' -e

see 'Free: RAM'
keys Z Enter
enter 'a2'
see 'a2:20:20'
holds w 'SELECT gx, gy FROM zones WHERE id = a2' '1,1'
