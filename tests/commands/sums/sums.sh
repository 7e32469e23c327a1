### digests
echo hello > f; echo x > 'a\b'
for c in md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum 'shasum -a 256' 'b2sum -l 64' 'b2sum -l 64 --tag' 'md5sum -b' 'sha1sum --tag'; do $c f; done
md5sum 'a\b' - missing < f 2>&1; echo $?; md5sum -z f | od -c | tail -2; md5sum --quiet f 2>&1
### cksum
seq 1000 > f; cksum f; cksum < /dev/null; for a in bsd sysv md5 sha256 'sha1 --untagged' 'blake2b -l 16'; do cksum -a $a f; done
{ cksum -a md5 f; cksum -a sha1 f; } | cksum -c
### checking
echo 1 > a; echo 2 > b; echo 3 > c; echo 4 > 'x\y'; sha256sum a b c 'x\y' > list; sha256sum -c list; echo x > b; rm c; echo junk >> list
for o in '' --quiet --status -w --ignore-missing; do sha256sum -c $o list 2>&1; echo $?; done
md5sum -c list 2>&1; { md5sum --tag a; echo junk; } > tagged; md5sum -c tagged; echo $?; md5sum -c --strict tagged; echo $?
b2sum -l 32 a | b2sum -c; sha512sum a | shasum -c; echo "$(md5sum < a | cut -c-32) a" | md5sum -c -
