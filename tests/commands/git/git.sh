export GIT_{AUTHOR,COMMITTER}_{NAME=Tester,EMAIL=t@example.com,DATE='1700000000 +0130'}
repo() { git init -q work; cd work; }
change() { echo "$2" >> "$1"; git add "$1"; git commit -qm "$2"; }
base() { repo; seq 20 > a; echo b > b; mkdir d; echo c > d/c; git add .; git commit -qm base; }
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
