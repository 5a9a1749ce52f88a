// The ranking and the unused ids, in Tabulator.
function shown(value) {
  if (typeof value !== "number") return value === true ? "yes" : value === false ? "no" : value ?? "";
  if (Number.isInteger(value)) return value.toLocaleString("en");
  return Math.abs(value) < 0.001 ? value.toExponential(1) : String(+value.toPrecision(3));
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, place) => {
    const row = {};
    for (const name of names) row[name] = columns[name][place];
    return row;
  });
}

// Text that a spreadsheet would run gets a leading apostrophe.
function asDelimited(rows, names, delimiter) {
  const cell = value => {
    const text = typeof value === "string" ? value.replace(/^(?=[=+@\t\r]|-.)/s, "'") : String(value ?? "");
    return /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [names, ...rows.map(row => names.map(name => row[name]))].map(line => line.map(cell).join(delimiter) + "\n").join("");
}

const NARROW = 800; // Below this width, a gene's reason is a tap away.
const PAGED = {layout: "fitColumns", pagination: true, paginationSize: 15, paginationButtonCount: 3, placeholder: "No row matches."};
const asText = cell => element("span", {}, shown(cell.getValue()));

function showRanking(data, rows) {
  const [search, region, hideKnown, status] = ["search", "region", "hide-known", "status"].map(id => document.getElementById(id));
  const asLink = cell => element("button", {className: "link"}, cell.getValue());
  const columns = data.columns.map(column => ({
    title: column.name, field: column.name, visible: column.is_shown &&= column.name !== "reason" || innerWidth > NARROW,
    headerTooltip: () => element("span", {}, column.meaning),
    headerSortStartingDir: column.best_first, sorterParams: {alignEmptyValues: "bottom"}, formatter: asText,
    ...column.is_number
      ? {sorter: "number", hozAlign: "right", width: Math.max(78, 40 + 8.5 * column.name.length), headerFilter: "input",
         headerFilterFunc: meetsNumber, headerFilterPlaceholder: column.best_first === "asc" ? "< …" : "> …"}
      : {sorter: "alphanum", minWidth: 130, cssClass: "prose", variableHeight: true},
    ...{gene: {formatter: asLink, minWidth: 90, width: 110}, reason: {minWidth: 280, widthGrow: 4, headerSort: false}}[column.name],
  }));
  const table = new Tabulator("#ranking", {...PAGED, data: rows, index: "rank", columns});

  let missing = [], isRegion = true;
  function filter() {
    const found = searchFor(search.value, rows), inRegion = regionFor(region?.value ?? "");
    [missing, isRegion] = [found.missing, Boolean(inRegion)];
    table.setFilter(row => found.accepts(row) && inRegion?.(row) && !(hideKnown?.checked && row.known));
  }
  table.on("dataFiltered", (_, kept) => {
    status.value = `${shown(kept.length)} of ${shown(rows.length)} rows.` +
      (missing.length ? ` Not among them: ${missing.join(", ").toUpperCase()}.` : "") +
      (isRegion ? "" : " Write a position as chr10:110Mb-125Mb.");
  });
  table.on("rowClick", (_, row) => getSelection().isCollapsed && openGene(data, rows, row.getData().rank));
  table.on("tableBuilt", () => {
    document.getElementById("filters").oninput = filter;
    filter();
  });

  const kept = delimiter => asDelimited(table.getData("active"), data.columns.map(column => column.name), delimiter);
  document.getElementById("download").onclick = () => element("a", {
    download: `${data.run}.csv`, href: URL.createObjectURL(new Blob(["\ufeff", kept(",")], {type: "text/csv"})),
  }).click();
  document.getElementById("copy").onclick = async () => {
    await navigator.clipboard.writeText(kept("\t"));
    status.value = `Copied ${shown(table.getDataCount("active"))} rows.`;
  };
  for (const column of data.columns) {
    const box = element("input", {type: "checkbox", checked: column.is_shown, autocomplete: "off", onchange() {
      table.toggleColumn(column.name);
      if (column.is_number && !box.checked) table.setHeaderFilterValue(column.name, "");
      table.redraw(true);
    }});
    document.getElementById("key").append(element("label", {}, box, element("b", {}, column.name), `: ${column.meaning}`));
  }
}

DATA.then(data => {
  const rows = rowsOf({...data.values, otherNames: data.otherNames});
  showRanking(data, rows);
  window.openById = id => {
    const row = rows.find(each => each.id === id);
    row ? openGene(data, rows, row.rank) : openUnranked(data, id);
  };
  for (const link of document.querySelectorAll("[data-rank]")) link.onclick = () => openGene(data, rows, +link.dataset.rank);
  if (data.unmatched.id?.length) {
    const columns = ["id", "reason"].map(name => ({title: name, field: name, formatter: asText, headerFilter: "input"}));
    new Tabulator("#unmatched", {...PAGED, paginationSize: 5, data: rowsOf(data.unmatched), index: null, columns});
  }
});
