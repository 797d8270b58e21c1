// One of the site's two workers: "page" keeps the visit (page_worker.py), and "jobs" does slow work
// (job_worker.py). boot.js calls the functions of `calls`.

const arrivals = {};
const arrival = (name) => {
  if (!arrivals[name]) arrivals[name] = new Promise((resolve) => (arrivals[`give ${name}`] = resolve));
  return arrivals[name];
};
const addressOf = async (name) => URL.createObjectURL(await arrival(name));
let python;
let own; // this worker's Python

// Pyodide fetches its two large files by name. They come from boot.js, which has unpacked them.
const FILES = { "pyodide.asm.wasm": "wasm", "python_stdlib.zip": "standardLibrary" };
self.fetch = async (url) => new Response(await arrival(FILES[String(url).split("/").pop()]));

function unpack(bytes) {
  let at = bytes.indexOf(10) + 1;
  const folders = new Set();
  for (const [name, length] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const folder = `/packages/${name}`.replace(/\/[^/]*$/, "");
    if (!folders.has(folder)) python.FS.mkdirTree(folder);
    folders.add(folder);
    python.FS.writeFile(`/packages/${name}`, bytes.subarray(at, (at += length)), { canOwn: true });
  }
}

function copied(bytes) {
  try {
    return bytes.toJs();
  } finally {
    bytes.destroy();
  }
}

// A busy worker hears no message, but it can see at once whether a blob's address has been revoked.
function stands(flag) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", flag, false);
    request.responseType = "text"; // or Firefox reads it as XML
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

function servePage(port, wheel) {
  const flags = new Map();
  const newFlag = () => URL.createObjectURL(new Blob(["."]));
  const always = newFlag();
  const second = {
    ready: false,
    begin(number, pickled) {
      flags.set(number, newFlag());
      port.postMessage({ number, pickled: pickled.toJs(), flag: flags.get(number), always });
    },
    drop(number) {
      URL.revokeObjectURL(flags.get(number));
      flags.delete(number);
    },
  };
  own = python.pyimport("threecoin.hosts.site.page_worker").Visitor(second, wheel);
  port.onmessage = ({ data: { number, news, content } }) => {
    second.ready = true;
    if (news === "end") second.drop(number);
    if (news) own.jobs.hear(number, news, content);
  };
}

function serveJobs(port) {
  own = python.pyimport("threecoin.hosts.site.job_worker");
  port.onmessage = ({ data: { number, pickled, flag, always } }) => {
    const isWanted = () => stands(flag) || !stands(always);
    if (!isWanted()) return;
    const tell = (news, content) => port.postMessage({ number, news, content: content.toJs?.() ?? content });
    const job = own.RunningJob(pickled, tell, isWanted);
    const advance = () => (job.advance() ? setTimeout(advance, 5) : job.destroy());
    advance();
  };
  port.postMessage({});
}

const calls = {
  take: ({ name, blob }) => (arrival(name), arrivals[`give ${name}`](blob)),

  async boot({ role, port, lock, package: wheel }) {
    const { loadPyodide } = await import(await addressOf("loader"));
    python = await loadPyodide({
      indexURL: new URL(".", location.href).href,
      createPyodideModule: (await import(await addressOf("runtime"))).default,
      lockFileContents: { info: lock, packages: {} },
      env: { PYTHONPATH: "/packages", PYTHONDONTWRITEBYTECODE: "1" },
      fsInit: (FS) => FS.mkdirTree("/packages"),
    });
    unpack(new Uint8Array(await (await arrival("packages")).arrayBuffer()));
    python.runPython("import gc, importlib; gc.disable(); importlib.invalidate_caches()");
    const startUp = python.pyimport("threecoin.hosts.site.start_up");
    startUp.use_compiled_templates();
    (role === "page" ? servePage : serveJobs)(port, wheel);
    startUp.started();
  },

  ask: (json) => own.ask(json),

  async upload({ box, name, file }) {
    own.upload(box, name, ...(file ? [new Uint8Array(await file.arrayBuffer())] : []));
    return true;
  },

  download: (json) => copied(own.download(json)),

  async makeFile({ pickled, plotly }) {
    python.FS.mkdirTree("/packages/plotly/package_data");
    if (plotly)
      python.FS.writeFile("/packages/plotly/package_data/plotly.min.js", new Uint8Array(await plotly.arrayBuffer()));
    return new Blob([copied(own.make_file(pickled))]);
  },
};

self.onmessage = async ({ data: { call, name, given } }) => {
  try {
    postMessage({ call, answer: await calls[name](given) });
  } catch (error) {
    postMessage({ call, error: String(error), fatal: name === "boot" || name === "ask" });
  }
};
