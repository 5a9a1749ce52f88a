// The page's data and its plotting library are gzipped and in base 64, which halves the file.
function unpacked(id) {
  const text = atob(document.getElementById(id).textContent), bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const DATA = unpacked("data").json();
// The table comes first, since the library takes a second to start.
const PLOTLY = DATA.then(() => pause(300)).then(() => unpacked("plotly").text())
  .then(code => document.head.append(element("script", {}, code)));

// Children are added as nodes or as text, and never read as HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child != null));
  return made;
}

async function drawFigure(place, figure, name, onGene) {
  const saving = {format: "svg", filename: name};
  await PLOTLY;
  await Plotly.newPlot(place, figure.data, figure.layout, {
    responsive: true, displaylogo: false, showSendToCloud: false, toImageButtonOptions: saving,
    modeBarButtonsToRemove: ["select2d", "lasso2d"],
  });
  place.on("plotly_click", event => event.points[0].customdata != null && onGene(event.points[0].customdata));
  const save = () => Plotly.downloadImage(place, {...saving, width: 680, height: figure.layout.height});
  place.after(element("button", {className: "screen", onclick: save}, "Save as SVG"));
}

DATA.then(async ({figures}) => {
  for (const [name, figure] of Object.entries(figures)) {
    await drawFigure(document.getElementById(name), figure, name, id => window.openById?.(id));
    await pause(0); // Lets the page answer between two figures.
  }
});
