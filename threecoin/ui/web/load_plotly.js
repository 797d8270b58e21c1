// Fetches plotly.js from this server, once, while Streamlit is still loading its own pieces.
if (!document.getElementById("plotly-js")) {
  const script = Object.assign(document.createElement("script"), { id: "plotly-js" });
  script.src = location.pathname.replace(/\/?$/, "/") + "PLOTLY_ADDRESS";
  script.onload = () => dispatchEvent(new Event("plotlyloaded"));
  document.head.append(script);
}
