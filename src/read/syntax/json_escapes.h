/* The backslash escapes of JSON strings. */
#pragma once

/* Replaces each escape with what it stands for, in UTF-8. That is never longer, so it is done in place. */
void json_unescape(char *text);
