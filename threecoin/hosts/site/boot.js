// The static site's host, which follows the page's script. It starts the two workers of worker.js.
/* global SITE, start, statusLine */

const address = new URL(".", location.href).href;
const fields = new URLSearchParams(location.search);
const language = [fields.get("lang"), navigator.language, "en"]
  .map((wish) => wish?.slice(0, 2).toLowerCase())
  .find((wish) => Object.hasOwn(SITE.first, wish));

class SiteError extends Error {}

function fail(error) {
  const known = error instanceof SiteError;
  statusLine.toggle("loading", false);
  statusLine.toggle(known ? error.message : "failed", true, known ? "" : String(error.message ?? error).slice(-200));
}

let received = 0;

// A file that build.py has packed. Counted downloads move the line about Python on.
async function unpacked(path, type, counted = true) {
  const total = Object.values(SITE.python).reduce((sum, each) => sum + SITE.sizes[each], 0);
  const counter = new TransformStream({
    transform(chunk, next) {
      received += counted ? chunk.length : 0;
      if (statusLine.shown.has("loading"))
        statusLine.toggle("loading", true, Math.floor((90 * received) / total) + "%");
      next.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(address + path);
    if (!response.ok) throw new SiteError("missing");
    const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Blob([await new Response(stream).arrayBuffer()], { type });
  } catch (error) {
    throw error instanceof SiteError ? error : new SiteError("offline");
  }
}

// Gives a function that calls one of the worker's.
function startWorker() {
  const worker = new Worker(address + SITE.worker, { type: "module" });
  const waiting = new Map();
  let calls = 0;
  worker.onerror = (event) => fail(event.message ? event : new SiteError("missing"));
  worker.onmessage = ({ data: { call, answer, error, fatal } }) => {
    if (fatal) return fail(error);
    if (error) console.error(error);
    waiting.get(call)(answer ?? null);
    waiting.delete(call);
  };
  return (name, given, transfer = []) =>
    new Promise((resolve) => {
      waiting.set(++calls, resolve);
      worker.postMessage({ call: calls, name, given }, transfer);
    });
}

async function startPython() {
  if (!window.WebAssembly) throw new SiteError("no_wasm");
  statusLine.toggle("loading", true);
  const [first, channel] = [startWorker(), new MessageChannel()];
  const types = { wasm: "application/wasm", runtime: "text/javascript", loader: "text/javascript" };
  // Each is handed over as it comes, so that Pyodide starts while the packages are still on their way.
  const blobs = Object.entries(SITE.python).map(([name, path]) => [name, unpacked(path, types[name])]);
  const boot = (worker, role, port) =>
    Promise.all([
      worker("boot", { role, port, lock: SITE.lock, package: SITE.package }, [port]),
      ...blobs.map(async ([name, blob]) => worker("take", { name, blob: await blob })),
    ]);
  await boot(first, "page", channel.port1);
  const second = new Promise((resolve) => {
    setTimeout(() => ((worker) => boot(worker, "jobs", channel.port2).then(() => resolve(worker)))(startWorker()), 700);
  });
  return { first, second };
}

// The first screen is ready made, for a bare address and for the one that it gives itself.
async function firstScreen() {
  const plain = (query) => query.replace(/^\?|&?\b(i=\d+|embed[^&]*)/g, "");
  if (plain(location.search) && fields.get("example") !== "puzzle") return null;
  const first = await (await fetch(address + SITE.first[language])).json();
  if (plain(location.search) && plain(location.search) !== plain(first.said.query)) return null;
  if (fields.has("i") && !plain(location.search)) return null; // any field at all opens the book's example
  first.said.iteration = Number(fields.get("i"));
  return first;
}

let plotlyFile;
const plotlyBlob = () => (plotlyFile ??= unpacked(SITE.plotly, "text/javascript", false));
const painted = () => new Promise((done) => (requestAnimationFrame(() => setTimeout(done)), setTimeout(done, 300)));

firstScreen()
  .catch(() => null)
  .then((first) => {
    const python = painted()
      .then(startPython)
      .catch((error) => new Promise(() => fail(error)));
    start(document.querySelector("main"), {
      address,
      first,
      statuses: SITE.statuses[language],
      plotly: async () => URL.createObjectURL(await plotlyBlob().catch((error) => new Promise(() => fail(error)))),
      async ask(asked) {
        const json = JSON.stringify(asked);
        const reply = JSON.parse(await (await python).first("ask", json));
        if (statusLine.shown.has("loading")) statusLine.toggle("loading", false);
        return reply;
      },
      upload: async (about, file) => (await python).first("upload", { ...about, file }),
      async download(asked) {
        const { first, second } = await python;
        const pickled = await first("download", JSON.stringify(asked));
        return pickled && (await second)("makeFile", { pickled, plotly: await plotlyBlob().catch(() => null) });
      },
    });
  });
