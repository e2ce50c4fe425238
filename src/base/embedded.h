/* The files of data/ that are compiled in. */
#pragma once

extern const char embedded_demo_json[];
