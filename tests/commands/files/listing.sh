### ls layouts
touch a bb ccc dddd eeeee ffffff ggggggg .h 'i j'; mkdir dir; ln -s dir link; mkfifo pipe; chmod +x bb
for o in -A -aF -p --file-type -Cw30 -xw30 -mw30 -CF '-C -T0' -Cw0 -Q -b -r '-I ?' --quoting-style=shell-escape --sort=width; do ls $o; done
### ls long
mkdir d; head -c 5000 /dev/zero > big; echo x > small; ln -s big l; touch -h -d '2001-02-03 04:05:06' big small l
ls -go big small l; ls -goh --full-time big; ls -go --time-style=+%Y --block-size=K big; ls -goF --time-style=iso l; ls -goL l
### ls orders
touch -d 2001-01-01 a10.c; touch -d 2002-01-01 a9.b; echo x > z; touch -d 2000-01-01 z
ls -t; ls -tr; ls -S; ls -v; ls -X
### ls operands
mkdir -p a/b c; touch f a/g; ln -s a l; ls -R; ls f a c; ls l; ls -d l a; ls -F l; ls none f 2>&1
### ls colours
mkdir d; touch f x; chmod +x x; TERM=xterm ls --color=always; ls --color=auto
### stat
echo hi > f; ln -s f l; touch -d '2020-02-03 04:05:06.789' f
stat -c '%n|%N|%F|%a|%A|%s|%h|%f|%10s|%-5s|%#a|%.2n' f l; stat -L --printf '%y\t%Y %.3Y\n' l; stat none 2>&1
### du
mkdir -p d/e; head -c 5000 /dev/zero > d/f; ln d/f d/g; echo x > d/e/h
du -cb d/f d/g d/e/h; du -bl d/f d/g; du --apparent-size -h d/f; du --inodes d; du --inodes -S d; du --inodes -s --exclude=e d; du none 2>&1
### tree
mkdir -p a/b empty; touch a/b/f.c a/g .h z; ln -s a l
for o in '' -a -d '-L 1' -fi -F '-P *.c --prune' '-I a|z' --dirsfirst '--charset=ascii -r' '-p --noreport'; do (set -f; tree $o); done; tree empty
### file
printf 'hi\n' > t; printf 'é\r\n' > u; printf '#!/bin/bash\n' > s; echo '{"a": 1}' > j; : > e; printf '\0\1\2\3' > b; ln -s t l; printf abc > n
file t u s j e b l n . none; file -b --mime-type t s j e b; file -iL l
### find tests
mkdir -p d/e d/empty; echo x > d/f.c; head -c 2000 /dev/zero > d/e/G.H; ln -s f.c d/l; ln -s none d/broken; chmod 700 d/f.c; touch -d '3 days ago' d/f.c
t() { echo "$*"; find d "$@" | sort; }
t -name '*.c' -o -iname g.h; t -type l -xtype f; t -empty; t -size +2 -type f; t -size -2k -type f; t -perm 700; t -perm /o+r -type f
t -mtime +2; t -mtime 3; t -mmin -5 -type f; t ! -newer d/f.c; t -newermt yesterday -type f; t -regex '.*/[a-f]+\.\(c\|h\)'
t -regextype posix-extended -iregex '.*\.(c|h){1}'; t -path d/e -prune -o -type f -print; t -mindepth 2; t -maxdepth 0; t -lname 'n*'; t -executable -type f
### find actions
mkdir -p d/e; echo x > d/e/f; touch -d '2001-02-03 04:05:06' d/e/f
find d/ -printf '%p|%P|%f|%h|%d|%y|%m|%-5H|%M\n'; find d -depth; find d -type f -printf '%s %T@ %T+ %TY-%Tm %t\t%%\n'
find d -exec echo a{}b \; ; find d -exec echo {} +; find d -execdir echo {} \; ; find d -exec false \; -o -print -quit
find d -print0 | tr '\0' :; find d -fprint list -false , -name f -print; cat list; find d -delete; ls
### find errors
exec 2>&1; mkdir d; ln -s . d/loop
find none; find -name; find -bad; find . -name a b; find -type x | cut -c1-33; find \( -true; find -exec echo; find -maxdepth x; find -L d
### find will not delete what -prune was meant to keep
mkdir -p d/keep; touch d/keep/f; find d -name keep -prune -o -type f -delete 2>/dev/null; echo $?; ls d/keep
### find's rarer words
find . -regextype none; echo $?; find . -newerBq .; echo $?; find . -context x; echo $?; find . -name x --version > /dev/null; echo $?
### file needs three lines to see a table
printf 'a,b,c\n1,2,3\n' > t; file t; echo 4,5,6 >> t; file t; printf 'a\r\nb\rc\n' > t; file t
