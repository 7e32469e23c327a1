### defaults and alternatives
e=; s=set
echo "${u-d} ${e-d} ${e:-d} ${s:+alt} ${e+alt} ${e:+alt}|" ${u:-a  b} "${u:-'q'}" ${u:-'x  y'} "${u:-"n  n"}"
echo ${n=1} $n ${e:=2} $e "${u:-\}}" "${u:-\z}" "${u:-~}" "${u:-$'a\tb'}"
### a missing parameter ends a subshell
(: ${u?}; echo no); echo $?; (: ${u:?$((1+1))}; echo no) 2>&1 | cut -d: -f3-
### alternatives on lists
show() { printf '<%s>' "$@"; echo " $#"; }
a=(); b=(''); c=('' '')
show "${a[@]:-d}"; show "${b[@]:-d}"; show "${c[@]:-d}"; show "${a[@]+x}"; show "${b[@]:+x}"; show "${c[*]:+x}"
show ${a[@]+"${a[@]}"}; show ${c[@]+"${c[@]}"}; show "${a[@]:+x}" end; show "${u:-${c[@]}}"; show "${u:-${a[@]}}"
set -- '' ''; IFS=; show "${*:-d}" ${*:-d} "${@:-d}" "${*:+p}"
### trimming
p=/a/b.c/d.tar.gz
echo ${p#*/} ${p##*/} ${p%.*} ${p%%.*} "${p#"*"}" ${p%[gz]} ${p#x} "${p##}" "${p#'/a'}"
v='a*b'; star='*'; echo ${v#a$star} ${v##a$star}. ${v##a"$star"} "${v%\*b}"
### replacing
v=a.b.c; echo ${v/./-} ${v//./-} ${v/#a/X} ${v/%c/X} ${v//[ab]} ${v/#/pre} ${v/%/post} ${v//?/<&>} "${v//./\&}" ${v//*/all}
e=; echo "[${e/*/x}] [${e//?/x}] [${u/*/x}] [${e/#/x}]"; p=a/b; echo ${p///} ${p////_} ${p//\//\\} "${p/'/'/'x'}"
r='[&]'; echo ${v/b/$r} ${v/b/"$r"}; shopt -u patsub_replacement; echo ${v/b/$r}
s='a]b^'; echo ${s//[]]/z} ${s//[!a]/z} ${s//[/z}
### slices
v=héllo; echo ${v:1} ${v:1:2} ${v: -2} ${v:(-3):2} ${v:1:-1} "${v:9}" "${v: -9}" ${v::2} "${v:2:}" ${v:1?2:3:1}
a=([1]=a [4]=b [9]=c); echo ${a[@]:2} / ${a[@]: -1} / ${a[@]:0:2} / ${a[@]: -20}; set -- p q r; echo ${@:2} ${*: -1} ${@:1:0}.
echo ${v:3:-4}; echo skipped
echo $?
### case and transformations
v='éa b'; echo ${v^} ${v^^} ${v^^[ab]} ${v@U} ${v@u}; V=ABC; echo ${V,} ${V,,} ${V~} ${V@L}
q="it's"; t=$'a\tb'; echo ${q@Q} ${t@Q} "${u@Q}" ${q@A}; e='a\nb'; echo "${e@E}"
declare -ir n=3; a=(x 'y z'); declare -A h=([k]='v w'); echo ${n@a} ${n@A} ${a@a} "${a[@]@Q}" "${a[@]@A}" "${h[@]@K}" "${h[@]@k}" ${a@A} ${h@A} ${h@a}
### indirection
x=y; y=z; a=(p q); r='a[1]'; all='a[@]'; set -- one two; n=2; h='#'
echo ${!x} ${!r} "${!all}" ${!n} ${!h} ${!#} ${!x:-d} ${!x/z/Z} ${!a[@]}; pre1= pre2=; echo ${!pre*} "${!pre@}"
bad='a b'; echo ${!bad}
echo $?; echo ${!nothing}
echo $?; e=; echo ${!e}
echo $?
### lengths
v=héé; a=(abc de); set -- a bb; echo ${#v} ${#a} ${#a[1]} ${#a[@]} ${#} ${#2} ${#@} ${##} ${#u}; LC_ALL=C; echo ${#v}
### bad substitutions fail only when they are expanded
if false; then echo ${a b}; fi; echo ok; echo ${%}; echo skipped
echo $?; echo ${#v:-1}
echo $?; echo ${a[0][0]}
echo $?; echo ${a[]}
echo $?
### field splitting
show() { printf '<%s>' "$@"; echo; }
v=' a  b '; show $v x${v}y "$v"$v ''$v $v''; IFS=:; v=':a::b:'; show $v x$v ${v}y; IFS=': '; v=' a : b  :: c'; show $v
a=' '; b=':x'; show 1$a$b; set -- 'a b' '' c:d; show $@ $* "$*" "$@"; IFS=; show $* "$*" x$@y; unset IFS; show $* "$*"
set --; show "$@" "$e$@" "$@""" x"$@"; IFS=1; show $((212)) ${#v}; IFS=:; set -- a b; x=$* y=$@; echo "$x $y"
### tildes
HOME=/h; echo ~ ~/a a~ "~" ~"x" \~ ~nobody-here x=~ --y=~ a:~; p=~/a:~:b~; echo $p ${u:-~/z}; a=(~ [3]=~); echo ${a[@]}
q=${u:-~:~}; echo $q; [[ ~ == /h ]] && echo yes; cat <<< ~; f() { local l=~/x:~; echo $l; }; f
### braces
echo {a,b}{1,2} x{,y} {1..4} {08..10} {c..a} {1..10..4} {5..1..-2} {a} {} {a,{b,c}d} "{a,b}" \{a,b} {a..5} {-01..1} {x{a,b}} a{b,c
v=V; v1=one; echo $v{1,2} ${v}{1,2} {$v,"$v "}. {'a b',c} {,}; x={a,b}; echo $x; set +B; echo {a,b}
### pathnames
mkdir -p d/e; touch a.c b.c .h 'x y.c' d/f.c d/e/g.c '[z]'
echo *.c ?.c [!a].c .* */ */*.c "*".c no* \[z] [z] d/*/../*.c ./a* d//*.c; v='*.c'; echo $v "$v"
shopt -s globstar; echo ** / **/ / **/*.c / d/**; shopt -s nullglob dotglob; echo no* *h; GLOBIGNORE='*.c:d'; echo *; unset GLOBIGNORE
shopt -s extglob nocaseglob
echo !(*.c) @(A|b).c +([a-b]).*
shopt -s failglob; echo no*; echo skipped
echo $?
### an alternative on an empty list makes no field
z=(); printf '<%s>' "${u}${z[@]+x}" end
### inner double quotes in a quoted operand
n=1; echo "${n+"a\ b\z"}" "${n+a\ b}"
