// The component that script.py mounts. It starts the page, and carries its messages to routes.py.

function connect({ prefix, files }) {
  const address = location.origin + location.pathname.replace(/\/?$/, "/");
  const host = {
    address: address.replace(/~\/\+\/$/, ""), // Community Cloud's own page frames the app from there
    plotly: () => address + files["plotly.js"],
    ask: (asked) => post("ask", JSON.stringify(asked), "json"),
    download: (asked) => post("download", JSON.stringify(asked), "blob"),
    upload: (about, file) =>
      post("upload?" + new URLSearchParams(file ? about : { ...about, too_large: 1 }), file, "blob"),
    page: import(address + files["page.js"]),
  };

  async function post(path, body, form) {
    try {
      const headers = { "X-Threecoin-Session": host.token };
      const response = await fetch(`${address}${prefix}/${path}`, { method: "POST", headers, body });
      if (response.status === 410) host.rerun(); // the session has lapsed, and the script makes another
      return response.ok ? await response[form]() : null;
    } catch {
      return null;
    }
  }

  // After a break Streamlit may rerun nothing, and the script would not know that the tab is back.
  const app = document.querySelector("[data-test-connection-state]");
  new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") host.rerun();
    host.start();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  return host;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const host = (window.threecoinHost ??= connect(data));
  parentElement.dataset.reactAriaTopLayer = true; // or Streamlit's dialog about a lost server makes the page inert
  host.token = data.token;
  host.rerun = () => setTriggerValue("rerun", Date.now());
  host.start = () => host.page.then(({ start }) => start(parentElement, host));
  host.start();
}
