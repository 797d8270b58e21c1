// Mounts report/web/charts.js in the page, loading plotly.js from this server the first time.

function plotlyLoaded(script) {
  return (window.threecoinPlotly ??= new Promise((resolve) => {
    const tag = document.createElement("script");
    tag.src = location.pathname.replace(/\/?$/, "/") + script;
    tag.onload = resolve;
    document.head.append(tag);
  }));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const grid = (parentElement.grid ??= parentElement.appendChild(document.createElement("div")));
  const onPick = data.pickable ? (row, column) => setTriggerValue("pick", [row, column]) : null;
  grid.draw = () => grid.isConnected && drawCharts(grid, data.figures, { ...data, onPick });
  grid.draw();
  if (!window.Plotly) plotlyLoaded(data.script).then(() => grid.draw());
  return () => window.Plotly && grid.querySelectorAll(".tc-chart").forEach((chart) => Plotly.purge(chart));
}
