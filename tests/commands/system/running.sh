### names
basename /a/b.c .c; basename -s .c a.c .c b/; basename /; basename ''; dirname a /a a/b// / '' a//b
### env
PATH=/usr/bin; exec 2>&1; env -i A=1 B=2; env -i A=1 env -u A; env - B=1 printenv B C; env nosuch; echo $?; env -C / pwd
X=y env -S 'printf [%s] a\_b "c d" ${X} # no' e; env -iS 'A=1 printenv'
### timeout
timeout .02 sleep 5; echo $?; timeout 5 sh -c 'exit 3'; echo $?; timeout --preserve-status -s INT .02 sleep 5; echo $?
PATH=/usr/bin; timeout x true 2>/dev/null; echo $?; timeout 1 nosuch 2>&1; echo $?; timeout .02 yes > /dev/null; echo $?
### wrappers
nohup echo a; nice -n 5 echo b; stdbuf -oL echo c; yes a b | head -n 2; sleep x 2>&1; which nosuch; echo $?; tty
### xargs splitting
printf '%s\n' 'a "b c" d\ e' '' "  'f'g " h > in
for o in '' -n2 -L1 -L2 '-d \n' '-E h' '-s 24'; do xargs $o printf '[%s]' < in; echo; done
xargs -I{} echo '<{}>' < in; xargs -a in -L1; printf 'a\0\0b c' | xargs -0 -n1 echo :; xargs -r echo no; xargs echo yes; echo a | xargs -t 2>&1
### xargs failures
PATH=/usr/bin; exec 2>&1; echo "a 'b" | xargs; echo $?; seq 2 | xargs -n1 sh -c 'echo $0; exit 1'; echo $?; seq 2 | xargs -n1 sh -c 'exit 255'; echo $?; xargs nosuch; echo $?
### xargs in parallel
printf '%s\n' .2 .01 .02 | xargs -P2 -I{} sh -c 'sleep {}; echo {}'
### getopt
g() { getopt "$@" 2>&1; echo "[$?]"; }
g -o ab:c:: -l long:,lower -- x -ab1 -c -c2 --lon=3 "it's" -- -a; g -o +a -- -a x -a; g -o -a -- x -a; g -n me -o b: -l long,lower -- -z --lo --no --long=1 -b; g ab: -a -b 1 x
### uuidgen
uuidgen -s -n @dns -N example.org; uuidgen -m -n @url -N x; uuidgen | grep -cE '^[0-9a-f-]{14}4[0-9a-f-]{21}$'
### xargs stops when nobody reads its commands' output
yes | xargs -n1 basename 2>/dev/null | head -1; echo "${PIPESTATUS[@]}"
### xargs keeps its input from its commands, and survives their SIGPIPE
seq 3 | xargs -I{} cat; echo $?; seq 3 > f; { xargs -a f -n2 head -qn1 - 2>/dev/null; cat; } < f; yes | { xargs -n1 echo 2>/dev/null; echo $? > s; } | head -1; cat s; seq 9 | timeout 0.1 xargs -n1 sleep; echo $?
