#!/bin/bash
# Reports as HTML and Markdown, and output to files.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

ODD='<img src=x onerror=document.title=1>|*a*@b'

# in_browser PAGE SCRIPT: runs the script at the end of the page, and leaves what it returns in the file result.
in_browser() {
	needs_program chromium
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync)
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	cat "$1" - >probed.html <<-PROBE
		<script>
		const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
		addEventListener("load", () => { document.body.textContent = "RESULT" + JSON.stringify((() => { $2 })()) + "END"; });
		</script>
	PROBE
	HOME=$PWD timeout 120 chromium "${flags[@]}" --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/probed.html" 2>browser.log |
		sed -n 's/.*RESULT\(.*\)END<.*/\1/p' >result
}

test_the_page_has_every_part_and_fetches_nothing() {
	job
	exits 0 report job --all --format html -o page.html
	never_matches -E 'https?:|src=|href=|url\(|@import' page.html
	in_browser page.html 'return [all(".verdict b")[0].textContent, all("table[data-view=ranks] .bar").length,
		all("table[data-view=findings] dl").length > 2, all("svg").filter((chart) => chart.getBoundingClientRect().width > 100).length > 1,
		performance.getEntriesByType("resource").length];'
	same "$(cat result)" "[\"$(npuscope show verdict job --format json | jq -r .rows[0].title)\",8,true,true,0]"
}

test_the_pivot_sorts_by_value_and_marks_the_largest_ratio() {
	plant '{type: "Add", us: 9, vector: [0.1, 0.2, 0.7, 0.3]}, {type: "Zero", us: 50}'
	exits 0 report job --format html -o page.html
	in_browser page.html 'const table = all("table[data-view=operators]").pop();
		const click = (title) => all("th", table).find((cell) => cell.textContent === title).querySelector("button").click();
		const order = () => all("tbody", table).map((body) => body.rows[0].cells[0].textContent).join(" ");
		const seen = [all("mark", table).map((mark) => mark.textContent).join(" ")];
		for (const title of ["Type", "Total", "Total"]) { click(title); seen.push(order()); }
		return seen;'
	same "$(cat result)" '["0.92 0.70","Add MatMulV3 Zero","MatMulV3 Zero Add","Add Zero MatMulV3"]'
}

test_names_stay_text_in_a_page() {
	plant "{type: \"$ODD\", us: 5000}"
	mv job "$ODD"
	exits 0 report "$ODD" --format html -o page.html
	lacks page.html '<img'
	in_browser page.html 'return [all("img").length, all("td").some((cell) => cell.textContent.includes("onerror"))];'
	same "$(cat result)" '[0,true]'
}

test_the_page_leads_with_the_job_the_path_and_the_plan_and_draws_its_charts() {
	job '.outputs = "text trace memory"'
	exits 0 report job --format html -o page.html
	in_browser page.html 'return [all(".card dd").length > 3, all("h2").slice(0, 4).map((heading) => heading.textContent),
		all("svg.map rect").length, all("svg.flame").map((chart) => all("rect", chart).length > 2),
		all("table[data-view=findings] dl").length];'
	same "$(cat result)" "[true,[\"Verdict\",\"Critical path\",\"Plan\",\"Findings\"],8,[true,true],$(
		npuscope show findings job --format json | jq '.rows | length')]"
	has page.html '<h2>Memory over time'
}

test_the_real_pipeline_has_its_schedule_and_model_tree_on_the_page() {
	needs_real_captures
	exits 0 report "$CAPTURES/pytorch-llm-4rank" --format html -o page.html
	in_browser page.html 'const padding = (cell) => parseFloat(getComputedStyle(cell).paddingLeft);
		const names = all("table[data-view=model] td:first-child");
		return [all("svg text.label").filter((label) => /^[FB][12]$/.test(label.textContent)).length,
			padding(names[1]) > padding(names[0])];'
	same "$(cat result)" '[8,true]'
}

test_documents_keep_the_caveats() {
	job '.outputs = "text"'
	rm job/rank1_*/*/kernel_details.csv
	local format
	for format in markdown html; do
		exits 0 report job --format $format
		has out 'rank 1: no kernel table'
		has out 'Replayed from'
	done
}

test_markdown() {
	plant "{type: \"$ODD\", us: 5000}"
	exits 0 report job --format markdown
	has out '**COMPUTE-BOUND**'
	exits 0 show operators job --format markdown --columns type,calls --top 1
	same "$(cat out)" '| Type | Calls |
| --- | --: |
| \<img src=x onerror=document.title=1\>\|\*a\*&#64;&#8203;b | 20 |'
}

test_a_file_is_written_whole_or_left_alone() {
	capture 0 90 5 5
	echo old >kept.json
	exits 1 show operators job --format json -o kept.json
	same "$(cat kept.json)" old
	exits 0 show ranks job --format json -o kept.json
	same "$(jq .rows[0].computing_us kept.json) $(wc -c <out) $(echo kept*)" '90 0 kept.json'
	exits 1 report job -o nowhere/report.txt
	has err 'nowhere/report.txt cannot be written'
}

test_a_profilers_file_is_not_overwritten() {
	capture 0 90 5 5
	exits 1 show steps job --format csv -o "job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	has "job/rank0_ascend_pt/$OUT/step_trace_time.csv" "$STEP_HEADER"
}

test_a_report_as_csv_is_a_file_for_each_table() {
	job
	exits 0 report job --analysis all --format csv -o tables
	same "$(cat tables/ranks.csv)" "$(npuscope show ranks job --format csv)"
	exits 0 report job --analysis all --format csv -o tables
	same "$(find tables -name '*.csv' | wc -l)" "$(npuscope report job --analysis all --format json | jq '.tables | length')"
}

run_tests
