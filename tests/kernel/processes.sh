### descriptors share their offset
printf '1\n2\n3\n' > f; exec 3< f 4<&3; read a <&3; read b <&4; cat <&3; echo $a $b; exec 3<&-; read c <&3; echo $?
exec 5> o; echo one >&5; echo two >> o; echo 3 >&5; cat o; exec 6<> o; read x <&6; echo X >&6; cat o
### redirection order and forms
{ echo out; echo err >&2; } 2>&1 > f | tr a-z A-Z; cat f; { echo a; echo b >&2; } &> f; echo c &>> f; cat f; echo d >& f; cat f
exec {fd}> g; echo $fd >&$fd; exec {fd}>&-; cat g; v='a b'; echo x > $v; echo $?; set -C; echo y > g; echo $?; echo z >| g; cat g; echo > /dev/null
exec 7>&1; echo moved 8>&7- >&8; echo s > /dev/stdout | cat; echo q >&-; echo $?; echo $(< g)
### SIGPIPE
yes | head -1; echo ${PIPESTATUS[@]}; while :; do echo y; done | head -1; echo ${PIPESTATUS[@]}; (trap '' PIPE; while echo y; do :; done 2>/dev/null) | head -1
### jobs interleave
mkfifo p q; { read a < p; echo "got $a"; echo pong > q; } & echo ping > p; read b < q; wait; echo $b
(sleep 0.1; echo late) & (echo early) & wait; (exit 3) & wait $!; echo $?; wait 99999; echo $?
### waiting for the first job
sleep 0.3 & (sleep 0.05; exit 4) & wait -n; echo $?
### job table
sleep 5 & sleep 6 | cat & jobs; sleep 0.05; kill %1 %2; wait %1; echo $?; wait; sleep 5 & kill -9 $!; wait $!; echo $?
### signals reach traps
trap 'echo usr1' USR1; kill -USR1 $$; echo after; (sleep 0.05; kill -USR1 $$) & sleep 0.3 & wait $!; echo $?
bash -c 'trap "echo term; exit 5" TERM; while :; do sleep 0.01; done' & sleep 0.1; kill $!; wait $!; echo $?
bash -c 'trap "echo bye" EXIT; kill $$; echo no'; echo $?; trap -p USR1; (trap -p USR1); trap - USR1; trap; kill -l 15 TERM 143
### EXIT, ERR, DEBUG and RETURN
(trap 'echo exit $?; exit 9' EXIT; exit 2); echo $?; trap 'echo err $? $LINENO $BASH_COMMAND' ERR
f() { false; true; }; f; false; false || :; (false); set -E; f; trap - ERR
g() { trap 'echo return' RETURN; }; g; trap - RETURN; trap 'echo "> $BASH_COMMAND"' DEBUG; for i in 1; do x=1; done; f; echo a | cat; trap - DEBUG
### coprocesses
coproc { while read l; do echo "<$l>"; done; }; echo hi >&${COPROC[1]}; read r <&${COPROC[0]}; echo $r; exec {COPROC[1]}>&-; wait
### process substitution
cat <(echo a) <(echo b); while read l; do n=$l; done < <(seq 3); echo $n; head -1 <(yes); echo x > >(tr x X); wait $!; echo <(:)
### child shells inherit only what is exported
v=1; export e=2; f() { echo f; }; bash -c 'echo "$v|$e|$0|$1"; f' name arg 2>/dev/null; printf '#!/bin/bash -e\necho $0 $1; false; echo no\n' > s; ./s; echo $?
chmod +x s; ./s one; echo $?; echo 'echo plain' > t; chmod +x t; PATH=.:$PATH t; printf 'read x\nfed\necho $x\n' | bash; bash -n -c 'echo no'; sh -c 'exit 7'; echo $?
### lastpipe
echo a | read v; echo "[$v]"; shopt -s lastpipe; echo b | read v; echo "[$v]"
### exec
(exec echo replaced; echo no); (exec missing 2>/dev/null; echo no); echo $?; (exec -a other bash -c 'echo $0')
