# Completion for treadle. Commands and options are read from its --help, so they are always those of the one installed.

_treadle() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 choices
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]} # bash splits --device=c into three words
  [[ $word == = ]] && word=

  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -n '/^Examples/q; s/^  \([a-z-]*\) .*/\1/p')
  elif [[ $previous == --device ]]; then
    choices="auto cpu gpu"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed '/^Examples/q' |
      grep -oE -- '--[a-z][a-z0-9-]*|^  -[a-zA-Z]')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word" | sort -u)
}

# Where it offers nothing, bash offers files.
complete -o default -F _treadle treadle
