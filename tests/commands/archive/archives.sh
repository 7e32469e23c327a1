### tar writes the same bytes
mkdir -p d/e; seq 500 > d/f; ln d/f d/g; ln -s f d/l; mkfifo d/p; touch "d/e/$(printf 'n%.0s' {1..120})"
tar c --sort=name --owner=root --group=root --mtime=@86400 d > a.tar; cksum a.tar; tar tvf a.tar; tar tf a.tar --numeric-owner -v --full-time d/f
### tar round trips
mkdir -p d/e; seq 50000 > d/e/f; ln -s ../../up d/l; chmod 750 d/e; touch -d 2001-01-01 d/e/f d/e
for o in '' -z -j -J --format=pax --format=ustar; do mkdir out; tar -c $o -f a d; tar xf a -C out; cksum out/d/e/f; stat -c '%a %Y' out/d/e; readlink out/d/l; rm -r out; done
tar caf a.tgz d; gzip -t a.tgz; echo $?
### tar selects
mkdir -p d/e d/.git; touch d/a.c d/b.o d/e/c.c; t() { tar "$@" --sort=name; }
t cf a --exclude='*.o' --exclude-vcs d; tar tf a d/e; tar tf a --wildcards '*.c'; tar tf a --exclude=e; tar tf a none 2>&1
tar xvf a --strip-components=2; ls; t cvf b -C d e -C e c.c; echo d/b.o | tar cvf b -T -; tar c --transform 's,^d,x,' d/a.c | tar t; t c --no-recursion d | tar t
### tar changes an archive
echo 1 > a; echo 2 > b; touch -d 2001-01-01 a b; tar cf t a; tar rf t b; tar uf t a; tar tf t; tar xOf t b; tar df t; echo 3 > b; tar df t; echo $?
tar xkf t b 2>&1; tar --delete -f t a; tar tf t; tar cf u --remove-files a; ls
### tar errors
exec 2>&1; tar cf a none; echo $?; tar tf none 2>/dev/null; echo $?; seq 999 > junk; tar tf junk 2>/dev/null; echo $?
tar c junk | head -c 1000 | tar x 2>/dev/null; echo $?; mkdir d; cd d; tar c ../junk | tar t
### compressors
seq 30000 > f; touch -d 2001-01-01 f; chmod 640 f
for c in gzip bzip2 xz; do $c f; ls; $c -t f.*; cat f.* f.* | $c -d | wc -l; head -c 99 f.* | $c -d >/dev/null 2>&1; echo $?; $c -d f.*; stat -c '%n %a %Y %s' f; $c -dc f 2>/dev/null; echo $?; done
### gzip
exec 2>&1; echo hello > f; touch -d 2001-01-01 f; gzip -c f | cksum; gzip -9nc f | cksum; gzip -k f; gzip -l f.gz; gzip f.gz; gzip -d f; echo $?; gzip none
zcat -f f f.gz; mv f.gz g.gz; rm f; gunzip -N g.gz; mkdir d; mv f d; gzip d; gzip -r d; ls d
### zip
mkdir d; seq 100 > d/f; echo x > d/g; touch -d '2001-02-03 04:05:06' d/f d/g d; chmod 700 d/g
zip a d d/f d/g; unzip -l a; unzip -v a.zip; unzip -t a; unzip -p a d/g; unzip -Z1 a; unzip a -d out; stat -c '%a %Y' out/d/g
unzip -qn a -d out; unzip -oj a -x '*f'; unzip -q a none 2>&1; echo $?; zip a d/g; zip -d a d/f; zip -qr b d -x '*g'; unzip -Z1 b; zip c none; echo $?
### a first member named like a magic number
echo a > BZh9; tar cf magic.tar BZh9; tar tf magic.tar
### adding to a zip leaves the other members as they are stored
seq 1000 > one; seq 2000 > two; zip -q0 kept one; zip -q kept two; unzip -v kept | awk '/ (one|two)$/ { print $2 }'
echo hi | zip -qm piped -; echo $?
### unzip warns of an empty archive and of paths that lead up
echo a > one; zip -q empty one; zip -qd empty one; unzip -q empty; echo $?
mkdir in; cd in; zip -q up ../one; unzip -q up; echo $?; unzip -o up; echo $?; gzip -S '' one; echo $?
