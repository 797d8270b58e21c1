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

function newChart(onPick) {
  const cell = document.createElement("div");
  const chart = cell.appendChild(document.createElement("div"));
  chart.className = "tc-chart";
  chart.setAttribute("role", "figure");
  new ResizeObserver(() => {
    if (chart.data && chart.offsetWidth && Math.abs(chart.offsetWidth - chart.layout.width) > 1) {
      Plotly.relayout(chart, { width: chart.offsetWidth });
    }
  }).observe(chart);
  chart.classList.toggle("tc-pickable", Boolean(onPick));
  return cell;
}

// options: saveLabel; saveButtons, to show buttons under each chart; onPick(row, column) for a heatmap.
function drawCharts(grid, figures, options) {
  grid.className = "tc-charts";
  grid.dataset.count = figures.length;
  while (grid.children.length > figures.length) {
    Plotly.purge(grid.lastChild.firstChild);
    grid.lastChild.remove();
  }
  while (grid.children.length < figures.length) grid.append(newChart(options.onPick));
  // Heights are designed for a 720-pixel window, and grow with a taller one.
  const squeeze = parseFloat(getComputedStyle(grid).getPropertyValue("--tc-chart-scale")) || 1;
  const stretch = Math.min(Math.max(innerHeight / 720, 1), 1.5) * squeeze;
  const heights = figures.map(({ layout }) => Math.round(layout.height * (innerWidth > 900 ? stretch : 1)));
  figures.forEach(({ layout }, place) => {
    const cell = grid.children[place];
    cell.classList.toggle("tc-wide", Boolean(layout.meta.wide));
    cell.firstChild.style.height = heights[place] + "px";
  });
  if (!window.Plotly) return Promise.resolve();

  const template = chartTemplate(grid);
  const widths = [...grid.children].map((cell) => cell.offsetWidth);
  const save = { name: "save", title: options.saveLabel, icon: Plotly.Icons.camera, click: (chart) => saveChart(chart, "png") };
  grid.config ??= { displaylogo: false, showSendToCloud: false, modeBarButtons: [[save]], showTips: false, doubleClick: false };
  return Promise.all(
    figures.map(({ data, layout }, place) => {
      const cell = grid.children[place];
      const chart = cell.firstChild;
      chart.setAttribute("aria-label", layout.title.text);
      const margin = { l: Math.round(template.layout.font.size * (1 + 0.55 * Math.max(layout.meta.room, 5))), ...layout.margin };
      const drawn = Plotly.react(chart, data, { ...layout, template, margin, width: widths[place], height: heights[place] }, grid.config);
      if (options.onPick) {
        chart.removeAllListeners("plotly_click");
        chart.on("plotly_click", ({ points }) => options.onPick(...points[0].pointNumber));
      }
      if (options.saveButtons && cell.children.length === 1) {
        for (const format of ["png", "svg"]) {
          const button = cell.appendChild(document.createElement("button"));
          button.textContent = format.toUpperCase();
          button.onclick = () => saveChart(chart, format);
        }
      }
      return drawn;
    }),
  );
}
