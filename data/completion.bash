# shellcheck shell=bash
# npuscope knows its own commands, options, views and columns; where it offers nothing, a file's name belongs.
_npuscope() {
	local line=${COMP_LINE:0:COMP_POINT} words
	read -ra words <<<"$line"
	[[ $line != *[[:space:]] ]] || words+=('')
	mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
	# Readline replaces only what follows an equals sign.
	[[ $COMP_WORDBREAKS != *=* ]] || COMPREPLY=("${COMPREPLY[@]##*=}")
	# The first word may be a command or a path.
	[[ ${#words[@]} != 2 || ${words[1]} = -* || -z ${COMPREPLY[*]} ]] || compopt -o plusdirs
}
complete -o default -F _npuscope npuscope
