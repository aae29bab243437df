# How the world in 862037e/ was made, by the program of that commit. The sample never changes.
set -e
chunkwright new 862037e --terrain flat --radius 1 --seed 1
edit() { chunkwright edit 862037e --seed 1 "$@"; }

mkdir 862037e/chunkwright/sites
printf '// A pen\nH:-60\nC({emerald,3})\nT(54,0) E(Pi) E(armor_stand)\n' >862037e/chunkwright/sites/pen.txt
edit '//at 0,-60,0 //site build pen'
edit '//pos1 0,-60,0' '//pos2 2,-60,0' '//tp 0,-60,0' '//copy -e --clip pen' '//rotate 90 --clip pen' \
    '//tp 8,-60,0' '//paste -e --clip pen'

# A forced undo displaces Ann's gold. Her diamond then keeps it from coming back, so it becomes a clip.
edit '//pos1 0,-55,4' '//pos2 2,-55,4' '//set stone'
edit --session ann '//pos1 1,-55,4' '//pos2 1,-55,4' '//set gold_block'
edit '//undo --force'
edit --session ann '//pos1 1,-55,4' '//pos2 1,-55,4' '//set diamond_block'
edit //redo

# Bob's redo stack holds the emerald block that his forced undo displaced.
edit --session bob '//pos1 0,-55,8' '//pos2 1,-55,8' '//set bricks'
edit --session ann '//pos1 1,-55,8' '//pos2 1,-55,8' '//set emerald_block'
edit --session bob '//undo --force'

# A redo stack with entities, and a move that waits for its paste.
edit '//pos1 0,-60,0' '//pos2 2,-60,0' '//cut -e' //undo
edit '//pos1 0,-60,0' '//pos2 0,-60,0' '//tp 0,-60,0' //move

edit '/arena create sky' '//pos1 -10,80,-10' '//pos2 10,100,10' '/arena set sky box' \
    '/arena set sky start 0 90 -8' '/arena set sky heading south' '/arena enable sky'
edit '//pos1 -16,-64,-16' '//pos2 -1,0,-1' '//zone add plot' '//zone grant plot ann' \
    '//pos1 0,-64,0' '//pos2 15,0,15' '//zone add yard' '//zone grant yard ann' '//zone grant yard bob'
edit --session ann '//pos1 -2,-50,-1' '//pos2 1,-50,-1' '//set glass'
rm 862037e/session.lock
