"use strict";
// A click on a title sorts its table: numbers largest first, text from A. Missing values go last either way.
document.addEventListener("click", (event) => {
	const title = event.target.closest("th");
	if (!title || !title.querySelector("button")) return;
	const table = title.closest("table");
	const numeric = title.classList.contains("number");
	const current = title.getAttribute("aria-sort");
	const descending = current ? current === "ascending" : numeric;
	const keyed = Array.from(table.tBodies, (body) => {
		const cell = body.rows[0].cells[title.cellIndex];
		return { body, key: "value" in cell.dataset ? parseFloat(cell.dataset.value) : cell.textContent };
	});
	keyed.sort((a, b) => {
		const order = typeof a.key === "number" ? a.key - b.key : a.key.localeCompare(b.key);
		return Number.isNaN(a.key) - Number.isNaN(b.key) || (descending ? -order : order) || 0;
	});
	for (const other of title.parentElement.cells) other.removeAttribute("aria-sort");
	title.setAttribute("aria-sort", descending ? "descending" : "ascending");
	for (const { body } of keyed) table.append(body);
});
