"""The file types that rg's -t and -T know."""

_TABLE = """
asm s S asm; awk awk; bazel bazel bzl =BUILD =WORKSPACE; c c h H; clojure clj cljc cljs cljx
cmake cmake =CMakeLists.txt; config cfg conf config ini; cpp C H cc cpp cxx h hh hpp hxx inl; cs cs; csharp cs
css css scss; csv csv; cython pxd pxi pyx; dart dart; diff diff patch; docker =*Dockerfile*; elisp el
elixir eex ex exs; elm elm; erlang erl hrl; fish fish; fortran f f90 f95 F F90; go go; gradle gradle
graphql graphql graphqls; groovy gradle groovy; h h hpp; haskell hs lhs; html ejs htm html; java java jsp properties
jinja j2 jinja jinja2; js js jsx vue; json json =composer.lock; jsonl jsonl; julia jl; jupyter ipynb; kotlin kt kts
less less; license =COPYING* =LICENCE* =LICENSE* =NOTICE*; lisp el lisp lsp scm; lock lock =package-lock.json; log log
lua lua; make mak mk =[Mm]akefile =[Mm]akefile.am =[Mm]akefile.in =[Gg][Nn][Uu]makefile
markdown markdown md mdown mkdn; md markdown md mdown mkdn; matlab m; nim nim; nix nix; objc h m; ocaml ml mli
org org; pdf pdf; perl PL perl pl pm t; php php php3 php4 php5 phtml; protobuf proto; ps ps1 psd1 psm1; py py
r R Rmd r; readme =README* =*README; rst rst; ruby gemspec rb =Gemfile =Rakefile; rust rs; sass sass scss
scala sbt scala; sh bash bashrc csh ksh sh tcsh zsh =.bash_profile =.profile =.zshrc; sql psql sql; svg svg
swift swift; tcl tcl; tex bib cls ltx sty tex; tf tf; toml toml =Cargo.lock; ts ts tsx; txt txt; vim vim
xml dtd xml xsd xsl xslt; yaml yaml yml; zig zig; zsh zsh =.zshrc
"""

TYPES = {
    name: [word[1:] if word[0] == "=" else f"*.{word}" for word in words]
    for name, *words in map(str.split, _TABLE.strip().replace("\n", ";").split(";"))
}
