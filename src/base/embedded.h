/* The files of data/ that are compiled in, each as one string. */
#pragma once

extern const char embedded_categories_json[], embedded_chips_json[];
extern const char embedded_report_css[], embedded_report_js[];

extern const char embedded_demo_board_json[];
extern const char embedded_demo_graph_json[];
extern const char embedded_demo_inference_json[];
extern const char embedded_demo_simulator_json[];
extern const char embedded_demo_training_json[];
