"""The names of the options of `set` and `shopt`. They do not overlap, so a shell keeps them in one set."""

LETTERS = {
    "a": "allexport",
    "b": "notify",
    "e": "errexit",
    "f": "noglob",
    "h": "hashall",
    "k": "keyword",
    "m": "monitor",
    "n": "noexec",
    "p": "privileged",
    "t": "onecmd",
    "u": "nounset",
    "v": "verbose",
    "x": "xtrace",
    "B": "braceexpand",
    "C": "noclobber",
    "E": "errtrace",
    "H": "histexpand",
    "P": "physical",
    "T": "functrace",
}
_LONG_ONLY = "emacs history ignoreeof interactive-comments nolog pipefail posix vi"
_SHOPT = """autocd assoc_expand_once cdable_vars cdspell checkhash checkjobs checkwinsize cmdhist compat31 compat32
compat40 compat41 compat42 compat43 compat44 complete_fullquote direxpand dirspell dotglob execfail expand_aliases
extdebug extglob extquote failglob force_fignore globasciiranges globskipdots globstar gnu_errfmt histappend
histreedit histverify hostcomplete huponexit inherit_errexit interactive_comments lastpipe lithist localvar_inherit
localvar_unset login_shell mailwarn no_empty_cmd_completion nocaseglob nocasematch noexpand_translation nullglob
patsub_replacement progcomp progcomp_alias promptvars restricted_shell shift_verbose sourcepath varredir_close
xpg_echo"""
_DEFAULTS = """braceexpand hashall interactive-comments checkwinsize cmdhist complete_fullquote extquote force_fignore
globasciiranges globskipdots hostcomplete interactive_comments patsub_replacement progcomp promptvars sourcepath"""

SET_OPTIONS = sorted([*LETTERS.values(), *_LONG_ONLY.split()])
SHOPT_OPTIONS = _SHOPT.split()
DEFAULTS = frozenset(_DEFAULTS.split())
