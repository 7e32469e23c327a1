### formats
printf '%s\n' 'int f()' a b c d e f g h i j k l m > a; printf '%s\n' 'int f()' a B c d e f g h i j l m . > b; printf n >> b
for o in '' -u -U0 -U1 -c -C1 -n -q -up '-y -W30' '-yt -W21 --suppress-common-lines' '-y --left-column' -DX -uT '-u --color=always' --color=always; do
  diff $o -L a -L b a b; echo "|$?"
done
echo >> b; diff -e a b
### templates
seq 5 > a; printf '%s\n' 1 x y 3 5 6 > b
diff --old-line-format='-%dn %L' --new-line-format='+%03dn %l%c'"'\\12'" --unchanged-line-format= a b
diff --changed-group-format='%dn line%(n=1?:s) to %dN: %>' --unchanged-group-format='=%df,%dl
' a b
### ignoring
printf 'A  b\n\nc\t\n#1\nd\r\n' > a; printf 'a b\nc\n#2\nd\n' > b
for o in -i -ib -w -iwB '-iwB -I^#' -Z --strip-trailing-cr '-qiwB -I#' '-siwB -I#'; do diff $o a b; echo "|$?"; done
### directories
mkdir -p a/s a/only b/s b/t; echo 1 > a/f; echo 2 > b/f; echo x > a/s/g; echo y > b/s/g; echo z > b/new; echo q > a/t; echo k > a/only/k
printf '\0a' > a/bin; printf '\0b' > b/bin; echo s | tee a/same > b/same
for o in '' -r -rq -rN '-rs -x f -x b*'; do (set -f; diff $o a b); echo "|$?"; done; diff a/f b; diff -ru a b | cut -f1
### errors and standard input
echo a > a; diff a missing 2>&1; echo $?; diff a; echo $?; diff -uc a a; echo $?; echo b | diff - a; diff -N a missing; diff <(echo x) <(echo y)
### patch applies every format
seq 20 > a; { echo 0; seq 8; echo x; seq 11 19; printf end; } > b
for o in -u -c --normal -U0 -C0; do diff $o a b > p; cp a f; patch f p; cmp f b; patch -R f < p; cmp f a; done
### patch with offsets, fuzz and failures
seq 20 > a; sed 's/^5$/x/; s/^15$/y/' a > b; diff -u -L f -L f a b > p
{ echo new; cat a; } > f; patch < p; ls; rm f.orig; sed 's/^2$/two/' a > f; patch --no-backup-if-mismatch < p
sed 's/^15$/z/' a > f; patch < p; echo $?; cat f.rej; cp b f; patch -N < p; echo $?; patch -t < p; cmp f a; patch --dry-run -i p; patch -s -o out < p; cmp out b
### patch on trees
mkdir -p a/d b/e; echo 1 > a/f; echo 2 > b/f; echo old > a/d/gone; echo new > 'b/e/new file'; diff -ruN a b > p
patch -d a -p1 -b < p; find a | sort; patch -d a -p1 -N < p; echo $?; patch -f -p9 < p | grep -v '^|'; echo junk | patch 2>&1
### patch from git
echo a > f; echo s > run
patch -p1 <<'END'
diff --git a/f b/dir/g
similarity index 50%
rename from f
rename to dir/g
--- a/f
+++ b/dir/g
@@ -1 +1,2 @@
 a
+b
diff --git a/run b/run
old mode 100644
new mode 100755
diff --git a/empty b/empty
new file mode 100644
index 0000000..e69de29
END
ls; cat dir/g; test -x run
