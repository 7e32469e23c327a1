### indexed arrays
a=(x [5]=y z); a[2]=m; a+=(w); a[-1]+=!; declare -p a; unset 'a[5]' 'a[-1]'; a+=(n); echo ${!a[@]} ${a[-1]} $a
i=1; a[i+1]=sum; a[ 1 + 2 ]=three; a=first; declare -p a; s=str; s+=(more); declare -p s; e=(); declare -p e
b=(1 2); b=("${b[@]}" "${b[@]}"); echo ${b[@]}; b[-9]=no; echo skipped
echo $? "${b[-9]}"; c=([0]=1 [0]+=2 [i++]=p [i++]=q); declare -p c
### associative arrays keep bash's order
declare -A h=([one]=1 [two]=2 [three]=3 ['a b']=4); h[$'\t']=5; k='x]y'; h[$k]=6; h[one]+=0; declare -p h
unset 'h[two]' 'h[$k]'; echo "${!h[@]}" ${#h[@]}; declare -A p=(k1 v1 k2); declare -p p; (( h[n]++, h[$k] += 2 )); echo ${h[n]} ${h[$k]}
[[ -v h[one] && ! -v h[none] ]] && echo tested; h=zero; echo $h
### attributes
declare -i n=2+3; n+=n; n='n*2'; declare -l lo=ABC; declare -u up=abc; lo+=D; declare -ai v=(1+1 2*3); declare -p n lo up v
declare +i n; n+=1; echo $n; declare -r r=1; r=2; echo skipped
echo $?; unset r; echo $?; declare r=3; echo $?; r=4 true; echo $?; declare -x d; declare -p d; declare -a q='(1 2)'; declare -p q
### name references
declare -n r=t; r=1; echo $t ${!r}; a=(p q); declare -n e='a[1]' w=a; e=Q; w+=(r); echo ${w[@]} $e; unset r; echo ${t-gone}; unset -n r; declare -p r
set_to() { local -n out=$1; out=$2; }; set_to v hello; echo $v; declare -n it; for it in x y; do it=5; done; echo $x $y
declare -n c1=c2 c2=c1; echo "[$c1]"; declare -n bad='a b'; echo $?
fill() { local -n m=$1; m[k]=v; m+=([j]=w); }; declare -A map; fill map; declare -p map
### dynamic scope
x=global; inner() { echo $x; x=changed; }; outer() { local x=outer; inner; echo $x; }; outer; echo $x
f() { local x; echo ${x-unset}; declare -g x=new g=1; echo ${x-unset}; unset x; echo ${x-unset}; }; f; echo $x $g
drop() { unset x; }; h() { local x=1; drop; echo $x; }; h; l() { local a=1 b=$a; local -a c=(1); local; }; l
o() { local -; set -f; echo /de*; }; o; echo /de*; export ex=1; m() { local ex=2; bash -c 'echo $ex'; }; m
### bindings in front of a command
x=1; x=2 eval 'echo $x'; x=3 echo $x; x=4 y=$x bash -c 'echo $x $y'; f() { echo $x; x=9; }; x=5 f; echo $x; x+=0 f
z=6 $empty; echo $z; k=7 export k; echo $k; IFS=: read a b <<< p:q; echo $b; set -o posix; w=8 :; echo $w
### a subshell's changes stay inside
a=(1 2); declare -A h=([k]=v); s=x; (a[0]=9; h[k]=w; s+=y); : $(a+=(3)); echo ${a[@]} ${h[k]} $s
{ sleep 0.05; echo ${a[@]}; } & a[0]=late; wait; ( { sleep 0.05; echo ${a[@]}; } & ); a[1]=later; sleep 0.15
### special variables
f() { echo ${FUNCNAME[@]} ${BASH_LINENO[@]} $LINENO; }
g() { f; }
g; false | true | (exit 3); echo ${PIPESTATUS[@]}; echo ${PIPESTATUS[@]}; ! false; echo ${PIPESTATUS[@]}; echo a b; echo $_
RANDOM=42; echo $RANDOM $RANDOM $RANDOM; SECONDS=100; echo $SECONDS; echo $BASH_SUBSHELL $(echo $BASH_SUBSHELL) ${BASH_VERSINFO[0]}
[ $$ = $BASHPID ] && ([ $$ != $BASHPID ]) && echo pids; echo $SHELLOPTS; eval 'echo $LINENO'
### nounset
set -u; a=(); echo "${a[@]}" "$@" ${u-ok} ${#a[@]}; (echo $u); (echo $1); (echo ${a[0]}); (echo ${#u}); (echo $((u))); (echo ${u%x}); echo end
### allexport
set -a; v=1; for w in 2; do :; done; read r <<< 3; ((n = 4)); f() { echo fn; }; set +a; bash -c 'echo $v $w $r $n; f'
### keys with shell syntax in them are expanded once
declare -A h
for k in "it's" 'a]b' '$(echo no)' '"' '~' 'a b' '\'; do
  h[$k]=1; [[ -v h[$k] && -v "h[$k]" ]] && ((h[$k]++)); echo -n "${h[$k]}"; unset 'h[$k]'; echo -n ${#h[@]}
  h[$k]=1; unset h["$k"]; echo ${#h[@]}; h=()
done 2> /dev/null
### a local without a value leaves the exported one for programs
export e=outer; f() { local e; bash -c 'echo $e'; e=inner; bash -c 'echo $e'; }; f
### appending in a whole new value
declare -A h=([a]=1); h=([a]+=2 [b]=3); declare -p h; a=(x); echo ${#a[5]} ${#a[-9]}
echo $?
