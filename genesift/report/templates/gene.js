// One gene's reasons, with a picture of its neighbours.
const FINDINGS = {
  matching: "The disease has", related: "It has something related to", not_matching: "Not described for it",
  contradicting: "Excluded in the patient, and usual in it", mouse_matching: "The gene's mouse mutants have something like",
};

function openPanel(title, ...content) {
  const panel = document.getElementById("gene"), close = element("button", {onclick: () => panel.close()}, "Close");
  panel.querySelectorAll(".js-plotly-plot").forEach(plot => Plotly.purge(plot));
  panel.replaceChildren(element("div", {}, element("header", {}, element("h2", {}, title), close), ...content));
  panel.onclick = event => event.target === panel && panel.close();
  if (!panel.open) panel.showModal();
}

function plainTable(title, names, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map(cell => element(tag, {}, shown(cell))));
  const table = element("table", {}, line("th", names), ...rows.map(row => line("td", row)));
  return rows.length ? element("div", {className: "scroll"}, element("h3", {}, title), table) : null;
}

function openGene(data, rows, rank) {
  const row = rows[rank - 1], say = text => element("p", {}, text), picture = element("div");
  const facts = data.columns.filter(({name, is_part, is_number}) => is_number && !is_part && row[name] != null && !["rank", "start", "end"].includes(name));
  const place = row.chromosome ? `, at ${row.chromosome}:${shown(row.start)}-${shown(row.end)}` : "";
  const parts = data.columns.filter(column => column.is_part && row[column.name]).sort((a, b) => row[b.name] - row[a.name]);
  const shared = (data.sharedRows ??= rowsOf(data.shared)).filter(each => each.rank === rank);
  const degree = data.neighbours?.degrees[rank - 1];
  openPanel(
    `${row.gene} ranks ${shown(rank)} of ${shown(data.total)}`,
    element("p", {className: "quiet"}, `${row.name ?? row.id}${place}`),
    row.reason && element("p", {className: "lead"}, `It ${/^(only )?in /.test(row.reason) ? "is " : ""}${row.reason}.`),
    say(facts.map(({name}) => `${name} ${shown(row[name])}`).join(" · ")),
    row.disease && say(`Its best disease is ${row.disease} (${row.accession}).`),
    ...Object.entries(FINDINGS).map(([name, text]) => row[name] && say(`${text}: ${row[name]}.`)),
    degree ? picture : data.neighbours && say(`It has no neighbours in ${data.neighbours.network}.`),
    plainTable("The parts of its score", ["value", "part"], parts.map(part => [row[part.name], part.meaning.replace(/^.*?: /, "")])),
    plainTable("Its most enriched set in each source", ["source", "set", "genes", "overlap", "FDR"],
      shared.map(each => [each.source, each.set, each.size, `${each.overlap} ${each.among}`, each.fdr])),
  );
  if (degree) {
    const open = other => other && openGene(data, rows, other);
    drawFigure(picture, neighbourFigure(data, row, degree), `neighbours of ${row.gene}`, open);
  }
}

function openUnranked(data, id) {
  const trace = data.figures.volcano?.data.concat(data.figures.subnetwork?.data ?? []).find(each => each.customdata?.includes(id));
  const label = (trace?.hovertext ?? trace?.text)?.[trace.customdata.indexOf(id)] ?? id;
  const symbol = new DOMParser().parseFromString(label, "text/html").body.textContent;
  openPanel(symbol, element("p", {}, "It was not among the genes that were ranked."));
}

function neighbourFigure(data, row, degree) {
  const {genes, lists, network} = data.neighbours, own = lists[row.rank - 1];
  const escaped = text => element("i", {}, text).innerHTML;
  const points = own.map((gene, place) => {
    const angle = 2 * Math.PI * place / own.length;
    return {gene, x: Math.sin(angle), y: Math.cos(angle)};
  });
  const about = ({gene}) => [escaped(genes.gene[gene]), genes.rank[gene] && `rank ${shown(genes.rank[gene])}`,
    genes.log2fc[gene] && `log2 ratio ${shown(genes.log2fc[gene])}`].filter(Boolean).join(", ");
  const marked = Object.entries(data.marks).map(([mark, [name, color]]) => {
    const held = points.filter(({gene}) => genes.mark[gene] === mark);
    return {
      name, x: held.map(({x}) => x), y: held.map(({y}) => y), mode: "markers+text", marker: {color, size: 18}, cliponaxis: false,
      text: held.map(({gene}) => escaped(genes.gene[gene])), textposition: held.map(({y}) => y < -0.1 ? "bottom center" : "top center"),
      hovertext: held.map(about), hoverinfo: "text", customdata: held.map(({gene}) => genes.rank[gene]),
    };
  });
  const quiet = {showlegend: false, hoverinfo: "skip"}, axis = {visible: false, fixedrange: true, range: [-1.3, 1.3]};
  const spokes = {x: points.flatMap(({x}) => [0, x, null]), y: points.flatMap(({y}) => [0, y, null]), mode: "lines", line: {color: "#c5ccd5", width: 1}};
  const some = degree > own.length ? `the ${own.length} most telling of ${shown(degree)}` : `all ${degree}`;
  return {
    data: [{...spokes, ...quiet}, ...marked],
    layout: {
      title: {text: `Neighbours of ${escaped(row.gene)}<br><sub>${some} in ${escaped(network)}</sub>`, font: {size: 15}, x: 0.01},
      annotations: [{x: 0, y: 0, text: `<b>${escaped(row.gene)}</b>`, showarrow: false, bgcolor: "white", bordercolor: "#1d2733", borderpad: 5}],
      height: 380, margin: {l: 10, r: 10, t: 55, b: 10}, xaxis: axis, yaxis: axis, hovermode: "closest",
      font: {family: "sans-serif"}, showlegend: true, legend: {orientation: "h", y: 0},
    },
  };
}
