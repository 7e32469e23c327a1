### quoting
echo 'a\b' "a\b\$\"\\" a\ b $'\x41\u00e9\101\cA\'' $"t" "$" $ a#b "a
b" c\
d "`echo \"q\"`" `echo \`echo n\`` # comment
### here-documents
v=1; cat <<A; cat <<'B'; cat <<-C
$v \$v `echo c` "q" \" a\
b
A
$v \$v
B
	tabbed
	C
x=$(cat <<E
in ) '
E
); echo "$x"; while read l; do echo $l; done <<E | tr a-z A-Z
loop
E
### parentheses
echo $((echo a); (echo b)); ((echo c); echo d); echo $( (echo e) ) $(case x in x) echo f;; esac) $(# )
echo g)
### syntax errors
for s in 'if true; then' 'echo )' 'fi' '"a' '${a' '$(a' 'a &&' 'for' '{ }' 'a;;' 'f() x' 'echo >' 'a | | b' '(' 'echo a(b)' 'case a in' 'while :; done' '`a'; do
  bash -c "$s" 2>&1; echo "status $?"
done
### earlier lines run before a syntax error
bash -c 'echo one
echo two; fi
echo three' 2>/dev/null; echo $?; eval 'if' 2>/dev/null; echo $?
### aliases
shopt -s expand_aliases; alias e='echo ' w=world loop='for i in 1 2; do' echo='echo !' two='e a; e b'
e w; 'e' 2>/dev/null; loop e $i; done; two; v=1 e x | e y; alias e; unalias e
e 2>/dev/null; echo $?
### printing functions
f() {
  local a=(1 "2") b; if a; then b; elif c; then d; else e; fi; while x; do y & done; for i in 1 2; do :; done > f 2>&1
  case $1 in a|b) c;; *) ;& esac; ((i++)); [[ -n $a && ( b == c ) ]] || ! d | e; (s; t); for ((i=0;i<1;i++)); do :; done
  cat <<E
text
E
  g() { h; }; echo >&2 <in 3>>x <<<w
}
declare -f f; export -f f; bash -c 'declare -f f' | wc -l
### a script with Windows line ends
printf 'echo a\r\nv=1\r\n\r\necho "$v."\r\n' > s; bash s 2>/dev/null | od -An -c; printf 'if true; then\r\n:\r\nfi\r\n' > s; bash s 2>/dev/null; echo $?
### a continuation can split any token
i\
f true; then x\
=1; fi\
 &\
& echo $x done\

