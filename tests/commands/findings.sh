#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

CAST='{type: "Cast", us: 100, vector: [0.9, 0, 0, 0]}'
SLIGHT='{type: "NonZero", core: "AI_CPU", us: 25}'

test_small_findings_are_folded_in_text_only() {
	plant "$CAST" ".blocks += [{ops: [$SLIGHT]}]"
	gives '[["format-conversion",false],["ai-cpu",true]]' '[.rows[] | [.id, .folded]]' show findings job
	exits 0 show findings job
	has out 'Most is Cast'
	lacks out 'AI CPU'
	has err 'folded away'
	exits 0 show findings job --all
	has out 'AI CPU'
}

test_findings_lead_the_report_and_the_compute_chain_follows() {
	plant "$CAST"
	exits 0 report job
	same "$(grep -oE '^[A-Z][^:]*' out | tr '\n' '|')" \
		'Job|Verdict|Findings|Shares of each step file|Files found|Top operators|Time by category|Matmul and attention sizes|'
	has out 'MatMulV3 by input shapes'
}

test_rules_that_could_not_run_name_the_setting() {
	kernels job/kernel_details.csv 1,a,Add,AI_CORE,0,5,
	gives 0 '[.rows[] | select(.id == "dynamic-shape")] | length' show findings job
	noted '' 'scalar-bound, memory-bound. That needs pipe ratios: capture with profiler_level=Level1 and aic_metrics'
	gives '["unchecked"]' '[.rows[].status]' show rules job --filter id=dynamic-shape
}

test_a_rule_file_changes_thresholds_and_advice() {
	plant "$CAST"
	echo '{"rules": {"format-conversion": {"share_pct": 20}}}' >rules.json
	silent format-conversion --rules rules.json
	printf '\xef\xbb\xbf{"fold_below_pct": 50,\r\n"rules": {"format-conversion": {"advice": "Ask Li."}}}' >rules.json
	gives '["Ask Li.",true]' '.rows[0] | [.advice, .folded]' show findings job --rules rules.json
	echo '{"rules": {"format-conversion": {"enabled": false}}}' >rules.json
	gives '[]' .rows show findings job --rules rules.json
}

test_a_faulty_rule_file_is_refused_with_the_cause() {
	plant ''
	local text cause
	while IFS='|' read -r text cause; do
		echo "$text" >rules.json
		exits 2 show findings job --rules rules.json
		has err rules.json
		has err "$cause"
	done <<-'CASES'
		{"rules": {"ai_cpu": {}}}|rules has no "ai_cpu"
		{"rules": {"ai-cpu": {"least_ms": 1}}}|ai-cpu has no "least_ms"
		{"rules": {"ai-cpu": {"least_us": "1"}}}|must be a number from 0
		{"brief_us": -1}|must be a number from 0
		{"version": 99}|later npuscope
		{"rules": |not valid JSON
	CASES
	exits 2 show findings job --rules absent.json
}

test_every_key_of_the_first_rule_format_still_opens() {
	plant "$CAST"
	finds format-conversion 1000 --rules "$SOURCE/tests/commands/rules-version-1.json"
}

# Prints every rule's id and thresholds, as {"id": {"key": value}}.
default_thresholds() {
	RECIPE=$SOURCE/data/demo/simulator.json job && npuscope show rules job --format json >kernel.json && rm -r job
	job && npuscope show rules job --format json >job.json
	jq -s 'map(.rows[] | {key: .id, value: (.thresholds // "" | [splits(" +") | select(. != "") | split("=")
		| {key: .[0], value: (.[1] | tonumber)}] | from_entries)}) | from_entries' kernel.json job.json
}

test_thresholds_of_zero_break_nothing() {
	default_thresholds | jq '{rules: ((.. | numbers) = 0)}' >rules.json
	gives true 'all(.rows[]; (.stake_pct // 0) | . >= 0 and . <= 100.001)' show findings job --rules rules.json
}

test_the_manual_has_every_rule_and_threshold() {
	local id key
	sed 's/\\-/-/g' "$SOURCE/man/npuscope-analyses.7" >manual
	default_thresholds >defaults.json
	same "$(jq 'keys | length' defaults.json)" "$(grep -c '^RULE(' "$SOURCE/src/findings/rules.def")"

	for id in $(jq -r 'keys[]' defaults.json); do
		sed -n "/^.SS $id\$/,/^.S[SH] /p" manual | tr '\n' ' ' >section
		[ -s section ] || fail "no section on $id"
		while read -r key; do
			has section "$key"
		done < <(jq -r --arg id "$id" '.[$id] | to_entries[] | "\(.key) (\(.value))"' defaults.json)
	done
}

test_a_command_repeats_the_options_that_it_needs() {
	plant '{type: "Cast", us: 500}'
	rm job/*/profiler_info*
	finds format-conversion 5000 --force --chip 910B2
	has out 'job --force --chip 910B2'
}

test_one_kernel_alone_gets_no_advice_on_the_model() {
	kernels job/kernel_details.csv "1,k,$(printf 'Long%.0s' {1..30}),AI_CORE,10,500,"
	silent dominant-operator
	echo '1,k,Add,AI_CORE,600,5,' >>job/kernel_details.csv
	gives '"LongLongLongLongLongLongLongL... alone takes 99% of computing"' '.rows[0].title' show findings job \
		--filter id=dominant-operator
}

test_a_cause_that_no_host_call_shows_is_called_probable() {
	local call rows=()
	for call in {1..40}; do rows+=("1,k,Add,AI_CORE,$((call * 100)),10,"); done
	kernels job/kernel_details.csv "${rows[@]}"
	finds tiny-launches 3510
	has out probably
	has out 'inferred from the gaps'
}

run_tests
