### a substitution changes nothing in its shell
x=$(printf -v y %s a); o=-v; x=$(printf "$o" z %s a); x=$(echo ${w:=1}); x=$(echo $((v = 1))); echo "[$y$z$w$v]"
a=(1 2); i=0; declare -n r='a[i++]'; x=$(echo $r); x=$(echo ${a[i++]}); x=$(echo ${x:i++}); n='a[i++]'; x=$(echo ${!n}); echo $i
echo kept; x=$(basename a/b) echo "$_"; : last; echo "$(basename c/d)" "$_"; hash -r; x=$(basename e); echo a | cat; hash
basename() { changed=1; }; x=$(basename a); echo a | basename; echo "[$changed]"; x=$(cat /dev/null {fd}>f); echo "[$fd]"
### errors end only the subshell
set -u; x=$(echo $unset) 2>/dev/null; echo "$? on"; echo $unset 2>/dev/null | cat; echo "${PIPESTATUS[@]}"; echo a | cat $unset; echo $?
set +u; shopt -s failglob; x=$(ls nothing*); echo $?; echo a | cat nothing*; echo $?; x=$(no-such-command); echo $?; x=$(cat < missing); echo $?
### errexit and pipefail
set -e; x=$(false || echo rescued); echo $x; false | true; echo on; f() { false; echo "in $-"; }; x=$(f | cat); echo "${x//[^ein ]}"
set -o pipefail; (false | cat; echo no) || echo failed; echo a | grep b || echo "${PIPESTATUS[@]}"; x=$(echo a | grep b); echo no
### each stage sees the status from before
false; echo $? | cat; false; true | echo $?; false; echo "$(echo $?)" $?; (exit 3); printf '%s\n' $? | sed "s/^/$?/"
### levels and processes
echo $(echo $BASH_SUBSHELL) $({ echo $BASH_SUBSHELL; } | cat); [ "$(echo $BASHPID)" != $BASHPID ] && echo other
printf 'exec 1>&-\ntrap "" INT\ncd /\nexit 4\n' > s; chmod +x s; x=$(./s); x=$(bash s); echo a | bash s; echo $? "$(ls)"
### large output and broken pipes
big=$(seq 100000); echo "$big" | tail -n 1; echo "$big" | wc -l; printf '%s\n' $big | sort -rn | head -n 1; yes | head -n 1; echo "${PIPESTATUS[@]}"
{ sleep 0.1; true | echo lost; echo $? > status; } | true; cat status; mkfifo p; echo through > p | cat p
### descriptors come back
exec 3>&1; x=$(cat /dev/null 3>&-); echo three >&3; printf 'a\nb\n' | { echo x | cat; read l; echo $l; }; (exec <&-; echo a | cat; cat 2>/dev/null; echo $?)
### traps
trap 'echo bye' EXIT; x=$(echo a | cat); echo $x; trap 'echo err' ERR; x=$(false); echo a | false; set -E; x=$(false); echo "$x"
### a local without a value
x=1; f() { local x y; echo "[${x-unset}]"; x=2; local x; echo $x; g; declare -p x y; }; g() { local x; x+=3; echo $x; }; f; echo $x
export e=1; h() { local e; e=2; printenv e; }; h; k() { local t; echo "[$t]"; }; t=5 k; shopt -s localvar_inherit; t=6; k
### printf uses its format again
printf '%s=%d\n' a 1 b 2; printf '%3s|%%|\n' a bb; printf '%d %d\n' 1 2 3; printf '%d\n' 1 0x10 010 2>&1; printf '%3s|\n' a é
### text that runs again sees the state of that moment
printf '%s\n' 'greet $LINENO "$@"' 'case ab in @(ab)) echo matched;; esac' 'f() { echo "$n"; }; cat <<END' '$((++n))' END 'f; ech\' 'o broken' > s
greet() { echo "function $*"; }
shopt -s extglob
for i in {1..120}; do . ./s $i; done | tail -5
shopt -s expand_aliases; alias greet='echo alias'; . ./s 1 | head -1; unalias greet; . ./s 2 | head -1
shopt -u extglob; . ./s 3 2>/dev/null; echo $?
for i in 1 2; do eval 'echo $LINENO'; done
eval 'echo $LINENO'; for i in 1 2; do eval 'cat <<END' 2>&1 | grep -c warning; done
printf 'read a\nfirst\necho $a\n' > t; bash < t; bash t <<< second 2>/dev/null; bash < t
### a program's redirections are expanded in its own process
a=(1); cat <<END
${x:=d} $((n += 2)) $((a[0] = 5)) $(echo $n)
END
echo "[$x$n] ${a[*]}"; v=1 cat < /dev/null > "f$((i++))$v"; echo "[$i$v]" f*; echo > "g$((j++))"; echo "[$j]"
f() { local k=1; cat <<< $((++k)); echo $k; read -r z <<< $((++k)); echo $k; }; f
set -u; cat <<< "$nope"; echo "after $?"; cat > ${nope:?}; echo "after $?"; (set -e; cat <<< "$nope"; echo no); echo $?
read -r z <<< "$nope"; echo no
