export GIT_{AUTHOR,COMMITTER}_{NAME=Tester,EMAIL=t@example.com,DATE='1700000000 +0130'}
repo() { git init -q work; cd work; }
change() { echo "$2" >> "$1"; git add "$1"; git commit -qm "$2"; }
base() { repo; seq 20 > a; echo b > b; mkdir d; echo c > d/c; git add .; git commit -qm base; }
fork() { base; git switch -qc topic; change a theirs; change t t2; git switch -q master; }
### a first commit
repo; echo a > a; mkdir d; echo b > d/b; git status; git add .; git status; git commit -m first; git status; git log
### changes in every state
base; echo x >> a; git add a; echo y >> a; rm b; git mv d/c d/e; mkdir -p n/m; touch n/m/f 'sp ace' é
git status; git status -sb; git status --porcelain -uall; cd d; git status -s; git status -z | od -c
### diffs
base; seq 3 25 | sed s/12/x/ > a; printf 'no end' > b; chmod +x d/c; printf '\0' > bin; ln -s a link; git add -N bin link
git diff; git diff --stat; git diff --numstat; git diff --name-status; git diff -U1 a; git diff --quiet; echo $?; git add -A; git diff --cached --summary
### a hunk slides to where it reads best
repo; printf '# one\ndef a():\n    pass\n\n@x\ndef b():\n    pass\n' > f; git add f
printf '# one\ndef a():\n    pass\n\n@x\ndef c():\n    pass\n\n@x\ndef b():\n    pass\n' > f; git diff
### renames
base; git mv a d/moved; echo more >> d/moved; git commit -am move; git show; git show --stat --format=%s; git log --follow --oneline d/moved
### ignore files
base; printf '*.log\n!keep.log\nbuild/\n/top\n' > .gitignore; mkdir build; touch x.log keep.log build/o top d/top d/y.log
git status -s --ignored; git add x.log; echo $?; git add -f x.log; git ls-files -o --exclude-standard; git clean -nd; git clean -fdx; ls -A . d
### log formats
base; change a two; change b three; git tag v1 HEAD~; git tag -a v2 -m 'Version 2'
git log --oneline --decorate; git log -2 --stat; git log --format='%h %an <%ae> %ad %s%d' --date=short; git log --pretty=format:%s; echo
git log -1 -p --oneline; git log --oneline -- a; git log --grep=t.o --format=%s; git log --reverse --name-only --format=%s v1..
git log -1 --pretty=fuller; git show v2; git show HEAD~:a | tail -1; git tag -n; git log -Stwo --oneline; git rev-list --count HEAD
### branches
base; git checkout -b topic; change a two; git branch -v; git switch -; git branch -d topic; echo $?; git branch -m topic t/x; git branch --no-merged
git checkout -q HEAD~0; git status; git branch; git checkout t/x; git branch --show-current; git branch -D master; git rev-parse --abbrev-ref HEAD
### checkout keeps local work
base; git switch -c topic; change a two; change new n; git switch master; echo mine > a; git switch topic; echo $?; git restore a
echo mine > new; git switch topic; echo $?; rm new; echo mine > b; git switch topic; cat b
### merges
base; git switch -qc topic; change a two; git switch -q master; git merge topic; git switch -q topic; sed -i 1d a; git commit -qam top
git switch -q master; change a three; git merge topic; git log --graph --oneline; git log --graph -2; git merge topic; git show; cat a
### a conflict
base; git switch -qc topic; change a theirs; git rm -q b; git commit -qm rm; git switch -q master; change a ours; change b edit
git merge topic; echo $?; tail -6 a; git status; git status -s; git ls-files -u; git commit -m no; echo $?; git merge --abort; git status -s
git merge topic > /dev/null; git checkout --theirs a; git add a b; git status; git commit -m merged; git log -1 --format=%p
### a merge follows a rename
base; git switch -qc topic; git mv a z; git commit -qm mv; git switch -q master; change a two; git merge -q topic; tail -1 z; ls
### cherry-pick and revert
base; git switch -qc topic; change a two; git switch -q master; change b three; git cherry-pick topic; git revert --no-edit HEAD; git log -2
### reset and restore
base; change a two; git reset --soft HEAD~; git status -s; git reset; git add a; git restore --staged a; git status -s; git reset --hard; git status -s
git reset --hard 'HEAD@{3}'; git checkout HEAD~ -- a; git status -s; git restore -SW .; git status -s; git restore nothing; echo $?
### rm and mv
base; echo x >> a; git rm a; echo $?; git rm --cached a; git rm d; echo $?; git mv b d; git mv d e; git status -s; git rm -rf e; ls
### amending and partial commits
base; echo x >> a; echo y >> b; git add b; git commit a -m only -m body; git commit --amend --no-edit; git commit -m none; echo $?; git log -1 --format=%B
### stash
base; echo x >> a; echo n > n; git add n; touch u; git stash; git status -s; git stash push -u -m more; git stash list; git stash show 1; git stash pop -q; git stash pop; git stash list
### config
repo; git config a.b 1; git config --add a.b 2; git config a.b; git config --get-all a.b; git -c a.b=3 config a.b; git config x.y; echo $?
git config --global x.Sub.y 'a "b" #c'; git config --global -l; git config --unset x.y; echo $?; git remote add o /x; git remote -v; git remote remove o; git config --local -l
### plumbing
base; git ls-files -s; git ls-tree HEAD; git ls-tree -r --name-only HEAD d; git cat-file -p HEAD; git cat-file -t HEAD:d; git hash-object a
git -C d rev-parse --show-prefix --is-inside-work-tree; git rev-parse --short HEAD 'HEAD^{tree}'; git rev-parse -q --verify no; echo $?; git log no; echo $?; git ls-files '*c' ':!a'
### grep
base; git grep -n '^1[12]'; git grep -c 1; git grep -il B; git grep -C1 -e '^5' -e ^15 HEAD -- a; git grep none; echo $?; cd d; git grep c
### apply
base; sed -i s/9/nine/ a; git mv b r; echo n > n; git rm -q d/c; git add -A; git diff --cached > ../p; git reset -q --hard
git apply --check ../p; git apply --index ../p; git status -s; git apply ../p; echo $?; git apply -R < ../p; git diff HEAD --stat -- a; ls
### hooks
base; printf '#!/bin/sh\ngit diff --cached | grep -qv bad && ! grep -q bad a\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; change a bad; echo $?; git commit -qnm ok; git log --oneline
### outside a repository
git status; echo $?
### remotes in the sandbox
base; git init -q --bare ../hub; git remote add origin ../hub; git push -u origin master; git tag v1; git push --tags; git clone ../hub ../copy
change a two; git status; git push; cd ../copy; git fetch; git status -sb; git pull; git branch -avv; git tag; change b three; git push origin HEAD:side HEAD
cd ../work; change a four; git push; echo $?; git fetch; git status; git switch side; git push origin -d side; git branch -r
### a common line inside a rewrite counts as changed
repo; text() { for n in $(seq 12); do echo "keep $n"; echo; done; seq -f "$1%g" 9; echo; seq -f "$1%g" 10 19; }; text a > f; git add f; text b > f; git diff
### stat widths
base; seq 200 > a; git diff --stat=60; COLUMNS=50 git diff --stat
### diff of a subdirectory
base; echo x >> d/c; echo y >> a; cd d; git diff --name-only; git diff --stat .; git diff HEAD -- ../a | head -3
### diff of ranges
fork; change b x; git diff master...topic --stat; git diff master..topic --name-status; git diff topic -- a; git log --oneline master...topic; git diff HEAD^ HEAD --shortstat
### placeholders
base; git commit -q --allow-empty -m 'a b' -m 'body'; git log --format='%H|%t|%p|%ai|%aI|%as|%at|%cn|%b|%B|%D' ; git log -1 --date=format:%Y/%m --format=%cd; git log -1 --format='%C(auto)%h%Creset %s'
### format with changes
base; change a two; git log --pretty=format:%s --name-only; echo; git log --format=%s --stat; git log --pretty=format: --name-only; git log --pretty=format:%h --numstat; git show --format= --name-status
### added files
base; change a two; change n new; git log --diff-filter=A --name-only --format=%s; git log -1 --diff-filter=M --name-only --format=%s
### log dates
base; GIT_COMMITTER_DATE='2024-01-02T10:00:00Z' GIT_AUTHOR_DATE='2024-01-02T10:00:00Z' change a two; TZ=Asia/Tokyo GIT_AUTHOR_DATE='2024-01-02T10:00:00Z' change a three; git log --format='%ad' --date=iso; git log --all --since=2024-01-01 --oneline;  git log --until='1 year ago' --format=%s
### decorations
fork; git tag v1; git branch z; git log --all --oneline --decorate --graph; git log -1 --format=%d
### graph of merges
fork; change b x; git merge -q topic -m m; git switch -qc f HEAD~; change f f; git switch -q master; git merge -q f -m n; git log --graph --oneline --all; git log --first-parent --oneline; git log --merges --format=%s
### show a resolved merge
fork; change a ours; git merge topic >/dev/null; seq 21 > a; git commit -qam m; git show --format=%s
### diff in a conflict
fork; change a ours; git merge topic >/dev/null; git diff --name-only --diff-filter=U; git diff --name-only;  git diff --name-status; git diff
### two conflicts
base; git switch -qc t; sed -i '2s/$/t/;3s/$/t/;15s/$/t/' a; git commit -qam t; git switch -q master; sed -i '2s/$/m/;15s/$/m/' a; git commit -qam m; git merge t; cat a; git diff
### a conflict with a common middle
base; git switch -qc t; { echo t; seq 50 60; echo t; } > b; git commit -qam t; git switch -q master; { echo m; seq 50 60; echo m; } > b; git commit -qam m; git merge t; cat b
### squash
fork; git merge --squash topic; git status -s; git commit -q --no-edit; git log -1 --format=%B
### revert without commit
base; change a two; git revert -n HEAD; git status -s; git commit -qm r; git status
### reflog
base; change a two; git reset -q --hard HEAD~; git switch -qc x; git reflog; git reflog -2
### blame
base; change b two; git blame b
### describe
base; git tag -a v1 -m v; change a two; git describe; git describe --tags --abbrev=0
### symbolic-ref
base; git symbolic-ref --short HEAD
### branch lists
fork; git branch --list 't*'; git branch --contains HEAD; git branch --merged topic; git branch -a -v; git branch -d no topic; echo $?;  git branch x; git branch -d no x; git branch
### tags
base; git tag v1.10; git tag v1.9; git tag -a v2 -m a -m b; git tag -l 'v1*' --sort=-v:refname; git tag --points-at HEAD; git show -s --format=%s v2; git show -s --oneline v2; git cat-file -p v2; git tag -d v1.9
### stash paths
base; echo x >> a; echo y >> b; git stash push -m one -- a; git status -s; git stash show -p; git stash apply -q; git stash drop; git stash list
### stash conflict
base; echo x >> a; git stash -q; change a y; git stash pop; echo $?; git status -s; tail -5 a
### stash of a removal
base; git rm -q b; rm d/c; git stash -q; git status -s; git stash pop -q; git status -s
### attributes
repo; echo '* text=auto' > .gitattributes; printf 'a\r\n' > f; git add .; git ls-files -s f
### binary attribute
base; echo 'a -diff' > .gitattributes; echo x >> a; git diff
### quotepath
base; touch é; git -c core.quotepath=false status -s; git add é; git -c core.quotepath=off ls-files
### output settings
base; echo x >> a; touch u; git -c diff.noprefix=true -c diff.context=1 diff; git -c status.showUntrackedFiles=no status -s
### alias
base; git config alias.st 'status -sb'; git st
### config values
repo; git config a.b 1; git config --add a.b 2; git config a.b 3; echo $?; git config --unset a.b; echo $?; git config --get-all a.b; git config user.name 'A B'; git config --get user.name; git config --get-regexp '^user'
### commit with nothing staged
base; echo x >> a; git commit -m x; echo $?; git commit -am ''; echo $?; git commit -qam '# hash'; git log -1 --format=%s
### amend the root
base; git commit --amend -m new; git commit --amend --author='A <a@b>' --no-edit -q; git log --format='%an %s'
### add forms
base; rm a; echo x >> b; mkdir -p e/f; touch e/f/g.py h.py; git add '*.py'; git status -s; git add -u; git status -s; git reset -q -- e; git add -nv .
### ignore negation
repo; mkdir -p a/b c; touch a/b/x a/k c/y.o c/z; printf 'a/*\n!a/k\n**/*.o\n' > .gitignore; git status -s -uall; git status -s --ignored; git clean -ndx
### empty and modes
base; touch e; chmod +x b; git add -A; git diff --cached; git diff --cached --stat --summary; git commit -m x
### detached
base; change a two; git checkout -q HEAD~; change b x; git status; git branch; git checkout -q -; git status -sb
### grep forms
base; git grep -n -e 1 -- '*a' | head -2; git grep -w -h 2; git grep -E '^(b|c)$' HEAD; git grep -L b; git grep -l . -- ':!d'
### ls-tree forms
base; git ls-tree HEAD d/; git ls-tree HEAD d; cd d; git ls-tree -r HEAD; git show HEAD:./c; git show HEAD:
### blame through renames and merges
fork; sed -i 2s/$/x/ a; git commit -qam x; git merge -q topic -m m; git mv a z; GIT_AUTHOR_NAME=Other git commit -qm mv; git blame z; git blame -L 2,+2 HEAD~ -- a; git blame -L20,21 z
### line ends by attributes
repo; printf '*.bat text eol=crlf\n*.txt text\n*.bin binary\n' > .gitattributes; for e in bat txt bin md; do printf 'a\r\nb\n' > f.$e; done; git add .; git commit -qm x; git ls-files -s; rm f.*; git checkout -q .; cat f.* | od -c; git status -s
### an alias for the shell
base; git config alias.top '!ls'; cd d; git top -d b
### describe with several tags
base; git describe; echo $?; git describe --always; git tag a; git tag -am x b; git describe --tags; change a x; git tag c; change a y; git describe; git describe --tags
### a combined diff hides what is gone from its leading context
repo; seq 12 > f; git add f; git commit -qm base; git switch -qc t; sed -i '4d; 8s/$/t/' f; git commit -qam t; git switch -q master
sed -i '8s/$/m/' f; git commit -qam m; git merge t; git diff; seq 12 | sed '4d; 8s/$/both/' > f; git commit -qam merged; git show --format=%s
### other views of a conflict
fork; change a ours; git merge topic > /dev/null; git diff --diff-filter=U; git diff --cached; git diff HEAD -- a
### tables of a conflict
fork; change a ours; git merge topic > /dev/null; git diff --numstat; git diff --cached --numstat -- a
### a rename that is not staged
base; mv a z; git status -s; git diff HEAD --stat; git add -N z; git status -s; git status; git status -z | tr '\0' '|'; git status -s --no-renames
echo x >> z; git diff; git diff HEAD; git diff HEAD --name-status; git diff --cached --stat; git commit -qam moved; git show --stat --format=%s
### a file that became a directory
base; rm a; mkdir a; touch a/x; git status -s; git status; git status -s -uall; git ls-files -o; git clean -nd; git add -A; git status -s
### the message after a conflict
fork; change a ours; git tag start; settle() { git add a; GIT_EDITOR=true git "$@" > /dev/null; git log -1 --format=%B; git reset -q --hard start; }
git merge topic; cat .git/MERGE_MSG; settle commit --no-edit; git merge topic; settle commit; git merge topic; settle commit -s --no-edit
git merge topic; settle merge --continue; git merge --squash topic; settle commit --no-edit
git cherry-pick topic~; settle commit --no-edit; git cherry-pick topic~; settle cherry-pick --continue
### pulling diverged branches
base; git clone -q . ../copy; change b theirs; cd ../copy; git remote set-url origin ../work/; change a ours; git tag start
try() { git "$@" -q; echo "$* $?"; git log -1 --format=%s; git reset -q --hard start; }
try pull; try pull --ff-only; try pull --no-rebase; try pull --ff; try pull --no-ff; try -c pull.rebase=false pull; try -c pull.ff=true pull
try -c pull.ff=only pull; try -c pull.ff=only pull --no-rebase; try -c pull.ff=only -c pull.rebase=false pull; try -c branch.master.rebase=false pull
git reset -q --hard HEAD~; git tag -f start > /dev/null; try pull; try -c pull.ff=false pull; try -c merge.ff=false merge; try -c pull.rebase=true pull --ff-only
### checking white space
base; echo fine >> b; git diff --check; echo $?; git diff --check --exit-code; echo $?
printf 'x \n \ty\n \tz\t\n \t\n<<<<<<< a\n=======\n========\ncr\r\n\n\n' >> a; printf 'end ' >> b; git diff --check; echo $?; git add .; git diff --cached --check -- b; echo $?
### checking a conflict
fork; change a ours; git merge topic; git diff --check; echo $?
### diff without an index
mkdir -p p/s q; seq 5 > p/a; seq 6 > q/a; echo gone > p/s/g; echo new > q/n; seq 30 > p/from; seq 30 > q/to
git diff --no-index p/a q/a; echo $?; git diff --no-index p/a p/a; echo $?; git diff p/a q --stat; git diff --no-index p none; echo $?
git diff --no-index /dev/null q/n; git diff --no-index -R /dev/null q/n; seq 4 | git diff --no-index - p/a | grep -v ^index
for form in -p --stat --name-status --name-only --numstat --summary --quiet; do git diff --no-index $form p q | sort; done; base; git diff --no-index b d/c
### check-ignore
base; printf '*.log\n!keep.log\nbuild/\n/top\nb\n' > .gitignore; echo '*.tmp' > d/.gitignore; echo secret >> .git/info/exclude; mkdir build
paths='x.log keep.log build build/keep.log d/build/ d/build top d/top b d/x.tmp x.tmp'; git check-ignore $paths secret; git check-ignore -vn $paths
git check-ignore keep.log; echo $?; git check-ignore -q x.log; echo $?; git check-ignore --no-index b; cd d; echo ../top | git check-ignore -v --stdin; git check-ignore; echo $?
### shortlog
base; change a two; GIT_AUTHOR_NAME=Ann change b '[PATCH] three'; git shortlog HEAD; git shortlog -sn HEAD; git shortlog -sne --all --no-merges; git shortlog -s HEAD -- b; git shortlog -2 --format='%h %s' HEAD
