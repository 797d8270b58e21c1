// Mounts report/web/charts.js in the page. Until plotly.js has arrived, it only keeps the charts' places.

export default function ({ data, parentElement, setTriggerValue }) {
  const grid = (parentElement.grid ??= parentElement.appendChild(document.createElement("div")));
  const onPick = data.pickable ? (row, column) => setTriggerValue("pick", [row, column]) : null;
  drawCharts(grid, data.figures, { ...data, onPick });
  if (!window.Plotly) addEventListener("plotlyloaded", () => grid.redraw(), { once: true });
  return () => grid.querySelectorAll(".tc-chart").forEach((chart) => window.Plotly?.purge(chart));
}
