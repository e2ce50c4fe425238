#compdef npuscope
# npuscope knows its own commands, options, views and columns; where it offers nothing, a file's name belongs.
local -a offered
offered=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
(( $#offered )) && compadd -a offered
if (( ! $#offered )) || [[ $CURRENT = 2 && $PREFIX != -* ]]; then
	compset -P '--*='
	_files
fi
(( compstate[nmatches] ))
