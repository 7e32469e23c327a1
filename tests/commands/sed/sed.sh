### addresses
t() { echo "$1: $(seq 12 | sed -n "$1" | tr '\n' ' ')"; }
t '2~5p'; t '0~4p'; t '3,1p'; t '/3/,+2p'; t '5,~4p'; t '4,~4p'; t '0,/1/p'; t '1,/1/p'; t '/1/,3p'; t '11,$p'; t '$!{$!d};p'; t '2,4!p'; t '2,4{3!p}'; t '\,2,p'
t '2{n;n;n};3,4p'; t '2,4{n;p}'; t '3,5{n;n;n;p};p'; t '1~3,+1p'; t '/2/,2~4p'; t '2 , 3 p'; t '$=' ; t '/1/,/1/{//!p}'; t '2d;2,4p'; t '3,+0p'; t '12,$p'
### substitution flags and replacements
t() { echo 'hello big World' | sed -E "$@"; }
t 's/l/L/2'; t 's/l/L/2g'; t 's/x*/-/g'; t 's/l*/-/3'; t 's/(\w+) (\w+)/\u\1 \U\2\E!/'; t 's/\w+/\L\u&/g'; t 's/world/[&\&]/I'; t 's/ /\n/;s/^/>/Mg'; t 's|o|\||'; t 's/o/\x26\t\o101\d066/'
t -n 's/big/x/pw /dev/stdout'; t 's/(x)?h/\1./'; t 's/[/]*$/\//'; t 's/\b/|/g'; t '/big/s//small/'; t 's/o|o b|o bi/_/'; t 's/.*/echo "&" | wc -w/e'; t 's/(.)\1/<&>/'; t 's/ /\
/'; t 'y/lo /01\n/'; t 's/^.//g'; t 's/[^ ]*$/\U&ß/'
### text commands
seq 3 | sed -e '1i\' -e 'first' -e '2a  two\tx' -e '3c\  three\
more'
seq 4 | sed '2,3c gone'; seq 3 | sed '2!c x'; seq 3 | sed '$!{a\
a\\b
}'; seq 2 | sed '1{a x
n}'; printf a | sed '$a\'; printf a | sed 'a b'; seq 4 | sed '2,3{c x
}'; seq 2 | sed 'a x;p}'; seq 2 | sed '1e echo run'
### hold space, branches and several lines
seq 4 | sed -n '1!G;h;$p'; seq 5 | sed ':a;N;$!ba;s/\n/,/g'; seq 5 | sed 'N;s/\n/-/'; seq 5 | sed '$!N;P;D'; echo 1234567 | sed -E ':a;s/([0-9])([0-9]{3})\b/\1,\2/;ta'
seq 3 | sed 's/2/x/;T;s/$/!/'; seq 3 | sed -n 'H;${x;s/\n/+/g;p}'; seq 3 | sed '2{z;bend};s/^/-/;:end'; seq 3 | sed -n '2{:in;p;b};bin'; seq 3 | sed 'n;d'
### a missing final newline
for s in p x G '$d' 'i x' N '$!N;P;D' = 'h;s/./x/;g' 'w /dev/stdout' '2q' 'r /dev/null' 'c z' 'n;n'; do printf 'a\nb' | sed "$s" | od -An -c; done
printf a > x; printf b > y; sed '' x y | od -An -c; printf 'a\0b\0' | sed -z 's/^/-/;$!G;=;l' | od -An -c
### files
seq 3 > a; seq 4 6 > b; printf 'x\ny\n' > r
sed -n '$p;1F' a b; sed -sn '$p;1=' a b; sed '2r r' a; sed 'R r' a; sed -n '/[25]/w out' a b; cat out; sed 0r\ r a; sed -s 'x' a b; sed -s '2,/4/d' a b; sed p none a 2>&1; echo $?; sed -s N a b
### in place
seq 3 > a; seq 3 > b; chmod 640 a; ln -s b l
sed -i.bak '1d;$a end' a b; cat a a.bak b; stat -c %a a; sed -i --follow-symlinks 1d l; cat b; sed -i 1d l; test -L l || echo plain; sed -n -i'old_*' 'w /dev/stdout' b; wc -c b old_b
seq 3 > q; sed -i 2q q; cat q; mkdir d; sed -i p d 2>&1; echo $?; sed -i p 2>&1; ls
### quitting
seq 5 > f; sed 2q5 f; echo $?; sed 2Q f; { sed 2q; cat; } < f; yes | sed 2q; seq 3 | { sed -u 1q; cat; }; sed '1{a x
q}' f
### listing
printf 'a\tb\\é\001\n' | sed -n 'l;l 5'; seq -s '' 50 | sed -n l; echo abc | sed -n -l 3 l
### errors
for s in k s/a/b 's/a/b/x' '1,p' '{p' 'p}' 'b x' 's/\(/x/' 's/a/\1/' y/ab/c/ a 0p '1,2q' 'pp' '/a' 's//x/' 1 ':' 's/a/b/gg' 's/[/x/' 's/[:space:]//' '1!!p' 's/a/b/0' w 's/a**/x/'; do echo a | sed "$s" 2>&1; echo $?; done
echo a | sed -e p -e 's/x' 2>&1; printf 'p\nk\n' > s; sed -f s 2>&1; echo a | sed -E 's/*a/x/' 2>&1; echo a | sed -E 's/a{/x/' 2>&1; echo a | sed --sandbox 'w x' 2>&1;  echo 'a)' | sed -E 's/a)/x/' 2>&1
### invalid bytes pass through
printf 'a\377b\n' | sed 's/b/é/;s/a.*/<&>/' | od -An -c; printf 'a\377b\n' | sed 's/\xff/-/'; echo é | sed 's/\xc3\xa9/e/'
### long input
seq 100000 | sed -n '$!N;s/\n/ /;/99 /p' | tail -2; seq 100000 | sed -n 'H;${g;s/\n//g;p}' | wc -c; seq 100000 | sed '$!d'
