### od
printf 'Hello,\tw\0rld\n\377\200\001 and more text' > f
for o in '' -c -a -b -x -d '-An -tx1' '-Ad -tx1z' '-tx1 -c' '-tx2 -td1' -tu8 -tf4 -tfD '-j3 -N5 -c' '-w4 -Ax -to4' '-td2 --endian=big' -S3 -j99 -tq; do od $o f 2>&1; done
head -c 100 /dev/zero | od; head -c 40 /dev/zero | od -v; od < /dev/null; od -c f +20
### hexdump
printf 'Hello,\tw\0rld\n\377\200\001 and more text' > f
for o in '' -C -c -b -d -o -x '-C -s3 -n5'; do hexdump $o f; done; head -c 100 /dev/zero | hexdump -C; hexdump < /dev/null
hexdump -ve '1/1 "%02x"' f; hexdump -e '"%_ad: " 4/1 "%3_u " "\n"' f; hexdump -n8 -e '2/4 "%08X " "\n"' f; hexdump -e '"%q"' f; echo $?
### xxd
printf 'Hello,\tw\0rld\n\377\200\001 and more text!' > f
for o in '' -p -ps -u -b -e -i '-i -C' '-c5 -g3' -g0 '-s 4 -l 6' '-s -3' '-o 0x100' -d '-p -c4' '-p -c0' '-i -n 1x' -E; do xxd $o f; done
xxd f | xxd -r | cmp - f; xxd -p f | xxd -r -p | cmp - f; echo '4: 4142' | xxd -r | od -c; echo '1: 58' | xxd -r - f; head -1 f | xxd
for n in 32 48 64 100; do head -c $n /dev/zero | xxd -a; done; echo '41 42 4 3' | xxd -r -p
### base64 and base32
seq 40 | base64; seq 9 | base64 -w 5; echo a | base64 -w0; seq 9 | base32; seq 50000 | base64 | base64 -d | tail -1; seq 50000 | base64 -w 7 | md5sum
for t in YQ== YQ YQ==Yg== 'YW Jj' 'YWJj*' Y YWI= =; do echo "$t" | base64 -d; echo "|$?"; done; echo 'Y*Q==' | base64 -di; echo MFRGG=== | base32 -d
### strings
printf 'abc\0abcd\tx\001long string\nmore\377h\0e\0l\0p\0' > f
strings f; strings -n3 -td f; strings -f -5 f; strings -el f; strings -w f; strings -s, f; strings missing 2>&1
### iconv
echo 'café €' > f; iconv -t UTF-16 f | od -An -tx1; iconv -f utf8 -t latin1 f | od -c; iconv -t ascii f; echo $?; iconv -c -t ascii f
iconv -t ASCII//TRANSLIT f; printf '\351\200' | iconv -f cp1252; printf 'a\0b\0' | iconv -f utf-16; printf 'a\377' | iconv -t utf-16le 2>&1 | tr -d '\0'
iconv -f nothing f; echo $?; iconv -t utf-16be -o g f; wc -c g
### cmp
printf 'ab\ncd\n' > a; printf 'ab\nxe\n' > b; printf 'ab\n' > c; printf 'ab\nc' > d; : > e
for o in 'a a' 'a b' '-b a b' '-l a b' '-lb a b' 'a c' 'd a' 'a e' '-s a b' '-n3 a b' '-i5 a b' 'a b 5 2' 'a missing' '-l a c'; do cmp $o 2>&1; echo $?; done
