### statuses of compound commands
false; if false; then :; fi; echo $?; while false; do :; done; echo $?; for i in; do :; done; echo $?; false; case a in b) ;; esac; echo $?
for i in 1; do false; done; echo $?; false; for i in 1; do echo $?; done; false; case a in a) echo $?;; esac; x=$(exit 3); echo $?; $(exit 4); echo $?
### break and continue are dynamic
for i in 1 2 3; do for j in a b; do b=continue; $b 2; done; done; echo $i$j; for i in 1 2; do eval break; done; echo $i
while :; do while :; do break 9; done; done; f() { break; }; for i in 1 2; do f; (break; echo in); echo $i; done 2>/dev/null
while break; do echo no; done; for i in 1 2; do echo $(break; echo sub) | { continue; echo piped; }; done
### case terminators
for v in a b c; do case $v in a) echo A;& b) echo B;;& [bc]) echo BC;; *) echo other; esac; done; p='a|b'; case a in $p) echo no;; (a|b) echo yes; esac
### conditionals
[[ abc == a* && abc != "a*" && ( 1 -lt 1+1 || -z x ) && ! b < a ]] && echo yes; [[ a == @(a|b) ]] && echo extglob; [[ '' ]] || echo empty
[[ ab12 =~ ^([a-z]+)(x)?([0-9]+)$ ]] && declare -p BASH_REMATCH; [[ a.c =~ "a."c && ! abc =~ "a."c ]] && echo quoted; re='('; [[ a =~ $re ]]; echo $?
[[ 'a b' =~ (a b|c) ]] && echo spaces; [[ 08 -eq 8 ]]; echo $?; shopt -s nocasematch; [[ A == a && B =~ b ]] && echo folded
### functions
function a { return 300; }; a; echo $?; b() (exit 2); b; echo $?; c() if true; then echo if; fi; c; d() { echo to-file; } > out; d; cat out
my-func.x() { echo $# "$1"; shift; echo $#; }; my-func.x 'a b' c; r() { (( $1 )) && r $(($1 - 1)) || echo bottom; }; r 150
### errexit
t() { bash -c "set -e; $1; echo survived"; echo "$?"; }
t 'false && true'; t 'true && false'; t '! true'; t 'if false; then :; fi'; t 'f() { false; echo in; }; f || :'; t 'f() { false && :; }; f'
t 'x=$(false; echo a)'; t 'x=$(false)'; t 'local_() { local x=$(false); }; local_'; t 'false | true'; t 'set -o pipefail; false | true'; t '{ false && :; }'
t '(false && :)'; t '((0))'; t '{ :; } < missing'; t 'shopt -s inherit_errexit; x=$(false; echo a)'; t 'eval "false; echo in" || :'; t 'while false; do :; done'
t 'echo $((1/0))
:'
### deep nesting
s='echo deep'; for i in {1..40}; do s="for i$i in 1; do if true; then { $s; } 2>&1; fi; done"; done; eval "$s"
s=x; for i in {1..30}; do s="\$(echo \"\${u:-$s}\")"; done; eval "echo $s"
### select
select v in a b; do echo "[$v] $REPLY"; [ "$v" = b ] && break; done <<< $'7\n\n2' 2>&1; select v in a; do :; done < /dev/null 2>/dev/null; echo $?
### time
TIMEFORMAT='%0R s'; { time true; } 2>&1; { time -p ! true; } 2>&1 | cut -c1-4
### xtrace
exec 2>&1; set -x; x='a b'; a=(1 "$x"); echo "$x" '' $'\t' > /dev/null; v=1 true; y=$(echo in); [[ $x == a* && -n $y ]]; ((n = 1 + 2))
for i in 1; do :; done; case $x in *) ;; esac; PS4='$LINENO: '; f() { local l=1; }; f; set +x
### xtrace shows the assignments of export
exec 2>&1; set -x; export a='1 2' b; readonly c=3; set +x
