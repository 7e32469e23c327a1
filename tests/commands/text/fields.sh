### cut
printf 'a:b:c:d\nplain\n:x\n\ne:f:g' > f
for o in -f1 -f2 -f3,1 -f2- -f-2,4 -sf2 '-f2 --complement' '-f1- --output-delimiter=<>' -f9 '-f1- --complement'; do cut -d: $o f | paste -sd'|'; done
for o in -c2 -b-3 -c2-3,5- '-c1,2,4 --output-delimiter=_' '-c2-4 --complement'; do cut $o f | paste -sd'|'; done
### cut errors
for o in '' -f0 -c3-1 -fx '-f1 -c1' '-d ab -f1' '-d: -c1' -f- -f1,,2; do cut $o 2>&1 < /dev/null; echo $?; done
### tr
t() { echo 'Hello,  World 112-3 [é]' | tr "$@" 2>&1; echo "|$?"; }
t a-z A-Z; t '[:lower:]' '[:upper:]'; t -d '[:digit:]'; t -s ' l1'; t -cs '[:alnum:]' '\n'; t -cd 'a-z\n'; t a-z '[x*]'
t elo '[x*2]y'; t -ds l 1; t -t a-z 12345; t '[a-z]' '[A-Z]'; t '\055,' '\t_'; t '[=l=]' L; t a- xy; t -c 'a-z' '*'; t '\' x 2>&1 | tail -2
t z-a x; t a; t -d a b; t a ''; t '[:foo:]' x; t a '[:digit:]'; t a-z '[:upper:]'; t '[:upper:][:lower:]' '[:lower:][:upper:]'
### wc
printf 'one two\n\tthree  é日本\n\001 x' > f; echo hi > g; mkdir d
wc f; wc -l f g; wc -m f; wc -L f; wc < f; cat f | wc; wc -wc - g < f; wc missing g 2>&1; wc d 2>&1; printf 'f\0g' | wc --files0-from=-
printf 'a\xc2\xa0b \xff c' | wc -wm
### paste
printf '1\n2\n3' > a; printf 'x\n' > b; : > e
paste a b; paste -d',;' a b a b; paste -s a e b; paste -sd'\n\0' a; seq 5 | paste - b -; paste e e; paste a missing 2>&1; paste -d'\' a 2>&1
seq 100000 | paste - - - | tail -2
### comm
printf 'a\nb\nd\n' > a; printf 'b\nc\nd\ne' > b; printf 'c\na\nz\n' > u
for o in '' -1 -12 -3 -23 '--total --output-delimiter=::'; do comm $o a b; done; comm a u 2>&1; echo $?; comm u u; comm --check-order u u; echo $?
### join
printf '1 a b\n2  c\n2 d\n4 e\n' > a; printf '1 x\n2 y\n2 z\n3 w \n' > b; printf '3 q\n1 r\n' > u
for o in '' -a1 '-a1 -a2 -e - -o auto' -v2 '-o 2.2,0,1.3 -e ?' '-o 1.1 2.2' --header '-1 1 -2 1 -i'; do join $o a b; echo; done
join a u; echo $?; printf 'k,1\nm,,2\n' > c; printf 'x,k\ny,m\n' > d; join -t, -2 2 c d; join -j x a b 2>&1
### column
printf 'name size\nlonger-name 1 extra\n\n日本 22\n' > f
column -t f; column -t -o ' | ' -R 2 f; printf 'a,,c\nd,e\n' | column -ts,; column -t -N A,B,C -H B -O C f; column -t -l 2 f; column -tL f
seq 30 | column -c 40; seq 30 | column -xc 40; column -J -N a,b,c -n T f
### numfmt
n() { numfmt "$@" 2>&1; echo "|$?"; }
n --to=si 1 999 1000 1001 9999 12345 999999 -1500; n --to=iec 1023 1024 1536 1048576; n --to=iec-i --suffix=B 2048 5; n --from=auto 1K 1Ki 1.5M
n --from=iec 2G; n 1K; n abc; n --padding=8 12; n --padding=-8 12; n --format='<%08.2f>' 3.14159; n --to=si --format=%.3f 1234567; n 1.50
n --to=si --round=down 1999; n --round=nearest --to-unit=1024 1536; n --from-unit=512 4; n --invalid=warn x 1; n --from=iec-i 1K
printf 'h h\na    2048 x\nb 1000000 y\n' | n --header --field=2 --to=iec; echo 1000,2000,3000 | n -d, --field=2- --to=si; echo '  1000' | n --to=si
### tee
echo a | tee f g; echo b | tee -a f no/such 2>&1; echo $?; cat f g; seq 100000 | tee -p h | head -1; wc -l < h
### envsubst
export A=1 B='$A'; echo '$A ${B} $C ${A:-x} $ $1 ${A $Ax' > f; envsubst < f; envsubst '$B' < f; envsubst -v '$A ${B}'
