// Draws figures into a grid and updates them in place, so that a chart is never blank between steps.
// The page and the offline handout both use this file.

function chartTemplate(grid) {
  const style = getComputedStyle(grid);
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
      title: { x: 0, xref: "container", y: 1, yanchor: "top", pad: { t: 7, l: 2 }, font: { size: size + 1, weight: 600 } },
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

function saveChart(chart, format) {
  const filename = "threecoin-" + ([...chart.closest(".tc-charts").querySelectorAll(".tc-chart")].indexOf(chart) + 1);
  return Plotly.downloadImage(chart, { format, filename, width: 900, height: 500, scale: format === "png" ? 2 : 1 });
}

function newChart(options) {
  const cell = document.createElement("div");
  const chart = cell.appendChild(document.createElement("div"));
  chart.className = options.onPick ? "tc-chart tc-pickable" : "tc-chart";
  chart.setAttribute("role", "figure");
  for (const format of options.saveButtons ? ["png", "svg"] : []) {
    const button = cell.appendChild(document.createElement("button"));
    button.textContent = format.toUpperCase();
    button.onclick = () => saveChart(chart, format);
  }
  return cell;
}

// One drawing at a time, and then only the latest that was asked for.
async function update(chart, figure, options) {
  chart.wanted = { figure, options };
  if (chart.busy) return;
  chart.busy = true;
  try {
    while (chart.wanted && chart.isConnected) {
      const { figure, options } = chart.wanted;
      chart.wanted = null;
      await draw(chart, figure, options);
    }
  } finally {
    chart.busy = false;
  }
}

function draw(chart, { data, layout }, options) {
  const frame = JSON.stringify([layout, options.saveLabel, data.map((trace) => [trace.type, Object.keys(trace)])]);
  if (frame === chart.frame && !layout.showlegend && data.every((trace) => trace.type === "scatter")) {
    // A step changes only the lines. Leaving the axes alone takes half the time.
    return Plotly.animate(chart, { data }, { transition: { duration: 0 }, frame: { duration: 0, redraw: false } });
  }
  chart.frame = frame;
  const save = { name: "save", title: options.saveLabel, icon: Plotly.Icons.camera, click: () => saveChart(chart, "png") };
  if (chart.config?.modeBarButtons[0][0].title !== save.title) {
    chart.config = { displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: false, modeBarButtons: [[save]] };
  }
  const drawn = Plotly.react(chart, data, structuredClone(layout), chart.config);
  chart.removeAllListeners("plotly_click");
  if (options.onPick) chart.on("plotly_click", ({ points }) => options.onPick(...points[0].pointNumber));
  return drawn;
}

// options: saveLabel; saveButtons, to show buttons under each chart; onPick(row, column) for a heatmap.
function drawCharts(grid, figures, options) {
  if (!grid.redraw) new ResizeObserver(() => grid.offsetWidth !== grid.drawnWidth && grid.redraw()).observe(grid);
  grid.redraw = () => grid.isConnected && drawCharts(grid, figures, options);
  grid.className = "tc-charts";
  grid.dataset.count = figures.length;
  while (grid.children.length > figures.length) {
    window.Plotly?.purge(grid.lastChild.firstChild);
    grid.lastChild.remove();
  }
  while (grid.children.length < figures.length) grid.append(newChart(options));

  // Heights are designed for a 720-pixel window, and grow with a taller one.
  const squeeze = parseFloat(getComputedStyle(grid).getPropertyValue("--tc-chart-scale")) || 1;
  const stretch = innerWidth > 900 ? Math.min(Math.max(innerHeight / 720, 1), 1.5) * squeeze : 1;
  const cells = [...grid.children];
  const heights = figures.map(({ layout }) => Math.round(layout.height * stretch));
  figures.forEach(({ layout }, place) => {
    cells[place].classList.toggle("tc-wide", layout.meta.wide);
    cells[place].firstChild.style.height = heights[place] + "px";
    cells[place].firstChild.setAttribute("aria-label", layout.title.text);
  });
  grid.drawnWidth = grid.offsetWidth;
  if (!window.Plotly || !grid.drawnWidth) return;

  const template = chartTemplate(grid);
  const widths = cells.map((cell) => cell.offsetWidth);
  figures.forEach(({ data, layout }, place) => {
    const left = Math.round(template.layout.font.size * (1 + 0.55 * Math.max(layout.meta.room, 5)));
    const sized = { ...layout, template, margin: { l: left, ...layout.margin }, width: widths[place], height: heights[place] };
    update(cells[place].firstChild, { data, layout: sized }, options);
  });
}
