/* The files of data/ that are compiled in. */
#pragma once

extern const char embedded_chips_json[], embedded_demo_training_json[], embedded_demo_board_json[], embedded_demo_graph_json[],
	embedded_demo_inference_json[], embedded_demo_simulator_json[], embedded_report_css[], embedded_report_js[],
	embedded_rules_json[];
