/* The fields of the struct column of each key that says where in the model a call belongs. Several views share them. */
#pragma once

#define PASS_FIELDS \
	.id = "pass", .title = N_("Pass"), .unit = UNIT_TEXT, .term = true, \
	.help = N_("forward, backward, recompute or optimizer")

#define PART_FIELDS \
	.id = "part", .title = N_("Part"), .unit = UNIT_TEXT, .term = true, \
	.help = N_("Of the model: embedding, attention, mlp, moe, head, loss, sampling, optimizer or other")

#define MODULE_FIELDS \
	.id = "module", .title = N_("Module"), .unit = UNIT_TEXT, \
	.help = N_("The class of the innermost module; in a backward pass, that of the forward operator")

#define OPERATOR_FIELDS \
	.id = "operator", .title = N_("Operator"), .unit = UNIT_TEXT, \
	.help = N_("The outermost framework operator, such as aten::conv2d")

#define CODE_FIELDS \
	.id = "code", .title = N_("Your code"), .unit = UNIT_PATH, .help = N_("The line of your code that reached it")

#define STAGE_FIELDS .id = "stage", .title = N_("Stage"), .unit = UNIT_ID, .help = N_("Pipeline stage, from 0")

#define LAYER_FIELDS .id = "layer", .title = N_("Layer"), .unit = UNIT_ID, .help = N_("Its number on its stage, from 0")

#define MICRO_BATCH_FIELDS \
	.id = "micro_batch", .title = N_("Micro-batch"), .unit = UNIT_ID, .help = N_("Its number in the step, from 1")

#define PURPOSE_FIELDS \
	.id = "purpose", .title = N_("Purpose"), .unit = UNIT_TEXT, .term = true, \
	.help = N_("What communication is for: model, pipeline, gradients, tied-embedding or parameters")
