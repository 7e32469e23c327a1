### cat decorations
printf 'a\tb\n\n\n\n\001\377\r\nend' > f
for o in -n -b -s -E -T -v -A -e -t -sn -bE; do cat $o f f; echo; done
### cat refuses to feed itself
echo x > f; cat f >> f 2>e; echo $?; cat e f; mkdir d; cat d missing 2>&1
### cp errors
exec 2>&1; mkdir d; echo x > f; ln -s none dangling
cp; cp f; cp d e; cp f f; cp f g h; cp f f f; cp none x; cp f no/x; cp -r d f; cp -T f d; cp f dangling; cp f new/; cp -t f d
### cp trees
mkdir -p a/b; echo 1 > a/b/f; ln -s b/f a/l; mkfifo a/p
cp -r a c; cp -r a c; cp -r a/. e; rm a/p; cp -rL a g; find c e g -printf '%y %p\n' | sort
### cp into itself
mkdir a; touch a/f; cp -r a a/z 2>&1; echo $?
### cp keeps attributes
mkdir d; echo 1 > d/f; ln d/f d/g; chmod 666 d/f; touch -d 2001-02-03 d/f d; chmod 555 d
cp -a d a; cp -r d r; cp -p d/f p; cp --no-preserve=mode d/f n
stat -c '%n %a %h' a a/f r r/f p n; stat -c %y a a/f p; chmod -R u+w .
### cp overwriting
echo new > a; echo old > b; cp -n a b; cat b; touch -d 2000-01-01 a; cp -u a b; cat b
echo n | cp -i a b 2>&1; cat b; cp -bv a b; cp --backup=numbered -v a b; cp -bv a b; cp -S .bak a b; ls
chmod 444 b; cp a b 2>&1; cp -f a b; echo $?
### cp links and parents
mkdir -p s/t out; echo x > s/t/f; cp -v --parents s/t/f out; cp -l s/t/f hard; cp -s s/t/f soft
stat -c %h hard; readlink soft; cp -P soft again; readlink again; cp -P soft s/t/f 2>&1; cat s/t/f
### cp and mv protect what they just made
mkdir a b c; echo 1 > a/f; echo 2 > b/f; cp a/f b/f c 2>&1; mv a/f b/f c 2>&1; cat c/f b/f
### mv
exec 2>&1; mkdir -p d/e full/d/x; touch f g
mv d d/e; mv f f; mv d f; mv -T f d; mv none x; mv d full; mv -v f d; mv -bv g d/f; mv -n d/f d/f~; mv -t . d/f; ls -R
### ln
exec 2>&1; mkdir d e; touch f; ln f; ln d x; ln none x; ln -sv f l; ln -s g l; ln -sfv d l; ln -sfnv e l; ln -srv f d/r
ln -v f h; ln -sf f f; ln -bv f h; ln -sv ../f d; link f k; unlink k; unlink k; ls
### install
exec 2>&1; echo x > f; install -v f a; install -Dv -m 640 f p/q/b; install -dv -m 700 r/s; install -D -t t f; install p z
stat -c '%n %a' a p p/q/b r r/s t/f
### rm
exec 2>&1; mkdir -p d/e empty; touch f d/e/g
rm; rm -f; rm none; rm -f none; rm d; rm -d d; rm -dv empty; rm -r .; echo n | rm -i f; yes | rm -ri d; mkdir -p d/e; rm -rv d f
### rm leaves what it may not remove
mkdir -p d/e; touch d/e/f d/g; chmod 555 d/e; rm -rf d 2>&1; echo $?; find d; chmod 755 d/e
### mkdir and rmdir
exec 2>&1; touch f; mkdir -pv a/b/c; mkdir a; mkdir -p a; mkdir x/y; mkdir -p f/g; mkdir -p f; mkdir -m 1700 m; mkdir -m go-rx n
stat -c %a m n; rmdir a; rmdir f; rmdir --ignore-fail-on-non-empty a; rmdir -pv a/b/c; mkfifo -m 600 p; stat -c %A p
### chmod
exec 2>&1; touch f; mkdir d
for m in 0 u+rw,g=u o=g-w +x -w a+X u+s,+t =r 7777 =644 u=,go+X; do chmod $m f d; stat -c %A f d; done
chmod 9 f; chmod u f; chmod +x none; chmod -v 600 f; chmod -v 600 f; chmod -Rc 755 d; chmod --reference=d f; stat -c %a f
### chown
exec 2>&1; touch f; chown root f; chown nosuch f; chgrp nosuch f; chown 1000:1000 f; echo $?; chown 1000 none
### touch
exec 2>&1; touch -t 200102030405.06 a; touch -r a -d '+1 day' b; touch -a -d @5 b; touch -c c; stat -c '%x|%y' a b; ls
touch no/f; touch -t 200113010000 a; touch -d nonsense a; TZ=Asia/Tokyo touch -d '2020-01-01 09:00:00.5' a; stat -c %.3Y a
### truncate
for s in 10 +1K -24 '<500' '>600' /256 %1000 1KB; do truncate -s "$s" f; stat -c %s f; done; truncate -r f -s +1 g; stat -c %s g; truncate -s x f 2>&1
### mktemp
exec 2>&1; mktemp aXX; mktemp no/XXX; mktemp -p . --suffix=.c aXXXX | wc -c; stat -c %a "$(mktemp -d XXXX)" "$(mktemp XXXX.x)"
### readlink and realpath
mkdir -p a/b; touch f; ln -s a/b l; ln -s loop loop
{ for o in -f -e -m; do readlink -v $o l/.. none none/x f/ f/x loop; done
realpath -L l/..; realpath -s l/x; realpath --relative-to=l f; realpath --relative-base=a a/b f; realpath '' none/; } 2>&1 | sed "s|$PWD|@|"
### dd
printf 'abcdefghij' > f
dd if=f bs=3 skip=1 count=2 conv=ucase status=noxfer 2>&1; dd if=f conv=swab ibs=3 obs=4 status=noxfer 2>&1
printf XY | dd of=f bs=1 seek=2 conv=notrunc status=none; cat f; printf Z | dd of=f bs=2 seek=2 status=none; cat f
printf 'a\nbbbbb\n' | dd cbs=3 conv=block status=noxfer 2>&1; printf 'a  bb ' | dd cbs=3 conv=unblock status=none; dd bs=0 2>&1
### split
seq 10 > f
for o in -l4 -b8 -C7 '-n 3' '-n l/3' '-n r/3' '-d -a3 -l9 --additional-suffix=.t' '--numeric-suffixes=8 -4'; do split $o f; wc -c x*; rm x*; done
split -n 2/3 f; split -n l/3/3 f; split -l5 --filter='echo $FILE $(cat)' f; seq 700 | split -l1; ls x* | tail -n 51 | head -n 2
### cp follows a dangling link only when told to
ln -s none l; cp l a 2>&1; cp -r l b; mkdir d; cp -P l d; cp -rL d e 2>&1; ls
### chmod with modes that look like options
touch f ./-r; chmod -x -r f; chmod f -w; chmod -- 600 -r; stat -c %a f ./-r
