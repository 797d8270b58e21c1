// Draws Plotly figures in the page's own colours, and updates them in place so that none is ever blank.
/* global Plotly */
/* exported plot, drawCharts */

function chartTemplate(chart) {
  const style = getComputedStyle(chart);
  const ink = style.color;
  const paper = style.getPropertyValue("--st-background-color").trim();
  const size = Math.round(parseFloat(style.fontSize) * 0.84);
  const axis = {
    gridcolor: "rgba(138,143,152,0.2)",
    zeroline: false,
    fixedrange: true,
    exponentformat: "e",
    title: { standoff: 6, font: { size } },
  };
  return {
    layout: {
      font: { family: style.fontFamily, size, color: ink },
      title: {
        x: 0,
        xref: "container",
        y: 1,
        yanchor: "top",
        pad: { t: 7, l: 2 },
        font: { size: size + 1, weight: 600 },
      },
      colorway: [ink],
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      margin: { r: 10, t: size * 2.4, b: size * 3.2 },
      showlegend: false,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom", bgcolor: "rgba(0,0,0,0)" },
      hovermode: "closest",
      hoverlabel: { bgcolor: paper, bordercolor: "#8a8f98", font: { color: ink } },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: ink },
      xaxis: axis,
      yaxis: axis,
    },
  };
}

function saveChart(chart) {
  return Plotly.downloadImage(chart, { format: "png", filename: "threecoin", width: 900, height: 500, scale: 2 });
}

// Fills the element. Charts are drawn after the numbers beside them are painted, and only their latest figure.
// Unless it is `titled`, its title stands in the page. `saveLabel` gives it a button, for an offline report.
// If `hurried`, as under a drag, the lines follow at once and the axes only when it pauses.
function plot(chart, figure, { titled, saveLabel, hurried } = {}) {
  chart.wanted = { figure, titled, saveLabel, hurried };
  if (!chart.watched) {
    chart.watched = () => plot(chart, chart.wanted.figure, { ...chart.wanted, hurried: false });
    new ResizeObserver(() => (chart.isConnected ? chart.watched() : chart.data && Plotly.purge(chart))).observe(chart);
    if (!window.Plotly) addEventListener("plotlyloaded", chart.watched, { once: true });
  }
  if (chart.due) return;
  chart.due = true;
  requestAnimationFrame(() =>
    setTimeout(() => {
      chart.due = false;
      if (!window.Plotly) dispatchEvent(new Event("plotlywanted"));
      else if (chart.offsetWidth && chart.offsetHeight) drawNow(chart, chart.wanted);
    }),
  );
}

function drawNow(chart, { figure: { data, layout }, titled, saveLabel, hurried }) {
  const template = chartTemplate(chart);
  const size = template.layout.font.size;
  const left = Math.round(size * (0.8 + 0.55 * Math.max(layout.meta.room, titled ? 5 : 4)));
  const low = chart.offsetHeight < 9 * size; // too low to spare a line for the title of its axis
  const bare = {
    t: layout.annotations?.length || layout.showlegend ? size * 1.5 : 6,
    b: size * (layout.xaxis?.title?.text && !low ? 2.9 : 1.6),
    r: 14,
  };
  const sized = {
    ...structuredClone(layout),
    template,
    title: titled ? layout.title : undefined,
    margin: { l: left, ...(titled ? {} : bare), ...layout.margin },
    width: chart.offsetWidth,
    height: chart.offsetHeight,
  };
  if (low && sized.xaxis) delete sized.xaxis.title;
  // A finger has to scroll, so only a mouse zooms.
  if (layout.meta.zooms && matchMedia("(pointer: fine)").matches) template.layout.xaxis.fixedrange = false;
  if (!chart.config || chart.saveLabel !== saveLabel) {
    const save = { name: "save", title: saveLabel, icon: Plotly.Icons.camera, click: () => saveChart(chart) };
    const buttons = saveLabel ? { modeBarButtons: [[save]] } : { displayModeBar: false };
    chart.config = { displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: "reset", ...buttons };
    chart.saveLabel = saveLabel;
  }
  const traces = JSON.stringify(data.map((trace) => [trace.type, trace.visible, Object.keys(trace)]));
  const frame = JSON.stringify(sized);
  const onlyLines =
    chart.data && traces === chart.traces && !layout.showlegend && data.every((trace) => trace.type === "scatter");
  clearTimeout(chart.later);
  if (onlyLines && (hurried || frame === chart.frame)) {
    // Leaving the axes alone takes a third of the time. It fails only on a chart that has left the page.
    const atOnce = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
    chart.drawing = Plotly.animate(chart, { data }, atOnce).catch(() => {});
    if (frame !== chart.frame) chart.later = setTimeout(chart.watched, 250);
  } else {
    Object.assign(chart, { traces, frame });
    chart.drawing = Plotly.react(chart, data, sized, chart.config);
  }
}

function newCell() {
  const cell = document.createElement("div");
  const chart = cell.appendChild(Object.assign(document.createElement("div"), { className: "tc-chart" }));
  chart.setAttribute("role", "figure");
  return cell;
}

// Figures that stand still, each with its title.
function drawCharts(grid, figures, { saveLabel }) {
  grid.className = "tc-charts";
  grid.dataset.count = figures.length;
  while (grid.children.length > figures.length) grid.lastChild.remove();
  while (grid.children.length < figures.length) grid.append(newCell());
  figures.forEach((figure, place) => {
    const cell = grid.children[place];
    cell.classList.toggle("tc-wide", figure.layout.meta.wide);
    cell.firstChild.style.setProperty("--height", figure.layout.height);
    cell.firstChild.setAttribute("aria-label", figure.layout.title.text);
    plot(cell.firstChild, figure, { titled: true, saveLabel });
  });
}
