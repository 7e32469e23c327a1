"""The file types that rg's -t and -T know."""

_TABLE = """
asm s S asm; awk awk; bazel bazel bazelrc bzl BUILD =BUILD =WORKSPACE; c [chH] [chH].in cats; clojure clj cljc cljs cljx
cmake cmake =CMakeLists.txt; config cfg conf config ini; cs cs; csharp cs; css css scss; csv csv; cython pxd pxi pyx
cpp [ChH] [ChH].in cc cc.in hh hh.in [ch]pp [ch]pp.in [ch]xx [ch]xx.in inl; dart dart; diff diff patch
docker =*Dockerfile*; elisp el; elixir eex ex exs; elm elm; erlang erl hrl; fish fish; go go; gradle gradle
fortran [fF] [fF]77 [fF]9[05] pfo; graphql graphql graphqls; groovy gradle groovy; h h hpp
haskell hs lhs hsc c2hs cpphs; html ejs htm html; java java jsp jspx properties; jinja j2 jinja jinja2; js js jsx vue
json json =composer.lock; jsonl jsonl; julia jl; jupyter ipynb jpynb; kotlin kt kts; less less
lisp el jl lisp lsp sc scm; lock lock =package-lock.json; log log; lua lua
make mak mk ={[Gg][Nn][Uu]m,[Mm]}akefile{,.am,.in}; markdown markdown md mdown mkdn; md markdown md mdown mkdn
license ={COPYING,COPYRIGHT,EULA,LICEN[CS]E,NOTICE,PATENTS,UNLICEN[CS]E}{,[.-]*} =*[.-]LICEN[CS]E* =licen[cs]e{,.*} \
    ={AGPL,APACHE,BSD,GFDL,GNU,GPL,LGPL,MIT,MPL,OFL}-*[0-9]* =CC-BY-* ={a,l,}gpl[.-]*
matlab m; nim nim nimble nimf nims; nix nix; objc h m; ocaml ml mli mll mly; org org org_archive; pdf pdf
perl PL perl pl plh plx pm t; php php php3 php4 php5 phtml; protobuf proto; ps cdxml ps1 ps1xml psd1 psm1; py py
r R Rmd Rnw r; readme =README* =*README; rst rst; ruby gemspec rb rbw =.irbrc =config.ru =Gemfile =Rakefile; rust rs
sh bash bashrc csh cshrc ksh kshrc sh tcsh zsh =.{login,logout,tcshrc} ={.,}{profile,bashrc} \
    ={.,}{bash_,z}{login,logout,profile} ={.,}zsh{env,rc}
sass sass scss; scala sbt scala; sql psql sql; svg svg; swift swift; tcl tcl; tex bib cls dtx ins ltx sty tex; tf tf
toml toml =Cargo.lock; ts ts tsx; txt txt; vim vim; xml dtd rng sch xhtml xjb xml xml.dist xsd xsl xslt
yaml yaml yml; zig zig; zsh zsh ={.,}z{login,logout,profile,shenv,shrc}
"""

TYPES = {
    name: [word[1:] if word[0] == "=" else f"*.{word}" for word in words]
    for name, *words in map(str.split, _TABLE.strip().replace("\n", ";").split(";"))
}
