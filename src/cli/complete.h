/* What the completion scripts of data/ ask: npuscope --complete WORD... */
#pragma once

/* Prints what the last word could become, one to a line; nothing where a file's name belongs. */
void write_completions(char **words);
