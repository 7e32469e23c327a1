### echo
echo -n a; echo -e 'b\tc\x41\0101\c' d; echo -E '\n' -n; echo -- -x; echo -ne 'e\n'; echo -; echo --help
### printf
printf '%s|%5s|%-5s|%.2s|%c|%%\n' a b c xyz qr; printf '%d %i %05d %+d %x %X %#o %u\n' 1 0x10 -42 3 255 255 8 -1; printf '%s-%s\n' 1 2 3
printf '%.2f %e %g %g %10.3f %.0f %.2f\n' 2.675 1234.5 0.00001 100 3.14159 2.5 1.005; printf '%*d|%.*s|%d\n' 4 1 2 abc "'A"; printf '%b|%q|%q|%q\n' 'a\tb' 'a b' '' $'\n'
printf -v v '%03d' 7; printf -v 'a[1]' %s x; echo $v ${a[1]}; printf '%d\n' 1x; echo $?; printf '%y'; echo $?; TZ=UTC printf '%(%F %T)T\n' 86400; printf '%5s|\101\n' é
### read
read a b <<< ' 1  2 3 '; echo "[$a][$b]"; IFS=: read a b c <<< 'x::y:'; echo "[$a][$b][$c]"; read <<< ' r\ s '; echo "[$REPLY]"; read a b <<< 'p\ q r'; echo "[$a]"
read -r a <<< 'b\s'; echo $a; read -a w <<< 'l m'; echo ${w[1]}; read -d , a <<< 'u,v'; echo $a; read -n 2 a <<< éxy; echo $a; read -N 3 a <<< $'a\nbc'; echo "$a"
printf 'end' | { read a; echo $? $a; }; sleep 0.2 | { read -t 0.02 a; echo $?; }; printf 'a\\\nb\n' | { read a; echo $a; }; IFS=, read a b <<< '1,2,,'; echo "$b"
### mapfile
mapfile -t a < <(seq 5); echo ${a[@]}; mapfile -s 1 -n 2 a < <(seq 5); declare -p a; mapfile -t -O 3 -d , a <<< 'x,y'; declare -p a; mapfile -t -C echo -c 2 a < <(seq 4)
### test
t() { test "$@"; echo -n $?; }; t; t ''; t -n; t ! ''; t a = a; t 1 -lt 2; t a -lt 2; t ! = !; t '(' a ')'; t a -a ''; t -z '' -o a = b; t ! '(' a = b ')' -a -d .; t a b; t ' 1' -eq 1; [ a; echo $?
touch f; ln -s f l; t -f l; t -L l; t -s f; t f -ef l; t f -nt none; t -x f; t -v HOME; t -o errexit; echo
### getopts
p() { local OPTIND o; while getopts "$@"; do echo "$o ${OPTARG-none} $OPTIND"; done; echo "end $OPTIND"; }
p ab:c o -ac -b v -bw -- -a; p :ab: o -x -b; p a o -z rest 2>/dev/null
### directories
mkdir -p a/b; ln -s a/b l; top=$PWD; cd l; echo ${PWD#$top} $(basename $(pwd -P)); cd ..; cd -P l; cd - > /dev/null; cd none; echo $?
CDPATH=a cd b > /dev/null; echo ${PWD#$top}; cd; pushd a; pushd b; dirs -v; pushd +2; popd; popd +1; popd; echo $?
### type, command and hash
f() { :; }; type -t f cd if cat none; type f cd if; command -v f cd none; echo $?; cat() { echo shadow; }; command cat < /dev/null; builtin echo b; builtin cat; echo $?
hash -p /bin/tac rev2; hash -t rev2; hash -r; hash; enable -n test; type -t test; enable test; type -t test
### set and shopt
set -- a b c; shift; echo $# $1; shift 5; echo $?; set -ef; echo $-; set +ef; set -o | grep -c .; set +o | head -2; set -o nonsense; echo $?
shopt -s nullglob; shopt nullglob; shopt -p extglob; echo $?; shopt -q nullglob && echo on; shopt -po pipefail; v='a b'; set | grep '^v='; shopt | wc -l
### source, eval and caller
echo 'echo $1 ${BASH_SOURCE[0]}; s=1; return 4; echo no' > lib; . ./lib arg; echo $? $s $#; . ./none; echo $?; eval 'a=1;' 'echo $a'; f() { caller 0 | cut -d' ' -f1,2; }; f; return; echo $?
### umask and ulimit
umask; umask -S; umask 027; umask g+w,o=r; umask -p; touch f; stat -c %a f; umask 8; echo $?; ulimit -n 100; ulimit -n; ulimit -n 200; echo $?; ulimit -f
### completion
compgen -W 'apple apricot "b c"' -- ap; compgen -P '<' -S '>' -X 'a*' -W 'a b'; fn1() { :; }; compgen -A function; mkdir dir; touch doc; compgen -d d; compgen -f do
complete -o nospace -W 'x y' -F fn1 cmd; complete -p cmd; compopt +o nospace cmd; complete; complete -r cmd; complete -p cmd; echo $?
### history
history -s one; history -s two words; history; history -d 1; history 1; history -w h; cat h; history -c; history
### history -a appends each line once
history -s a; history -a f; history -s b; history -a f; history -r f; history -a f; cat f
### several limits at once, and pushd -n
ulimit -S -f 1000 -t 20; ulimit -f; ulimit -t; ulimit -Ht; cd /tmp; pushd / > /dev/null; pushd -n; dirs; pushd -n +1; dirs
