// Sorts an answer's table when a column's title is clicked: by amount or date, or else by text.
window.askgraphSorting ??= (() => {
  const collator = new Intl.Collator("en", { numeric: true });
  const keyOf = (cell) => ({
    amount: Number(cell.querySelector("data")?.value ?? NaN),
    text: cell.textContent,
  });
  document.addEventListener("click", (event) => {
    const title = event.target.closest(".ag-sort")?.closest("th");
    if (!title) return;
    const sign = title.ariaSort === "ascending" ? -1 : 1;
    const [head, ...rows] = title.closest("table").rows;
    for (const cell of head.cells) cell.ariaSort = null;
    title.ariaSort = sign === 1 ? "ascending" : "descending";
    const keyed = rows.map((row) => ({ row, ...keyOf(row.cells[title.cellIndex]) }));
    keyed.sort(
      (a, b) =>
        isNaN(a.amount) - isNaN(b.amount) ||
        sign * (a.amount - b.amount || collator.compare(a.text, b.text)),
    );
    head.after(...keyed.map(({ row }) => row));
  });
  return true;
})();
