// Runs start_up.precompile in Pyodide, on the folders that python_packs.py has laid out.
import { pathToFileURL } from "node:url";

process.on("uncaughtException", (error) => (console.error(error.message), process.exit(1)));

const [runtime, packages, standardLibrary] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const python = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } });
python.mountNodeFS("/packages", packages);
python.mountNodeFS("/standard", standardLibrary);
python.runPython(`
import sys
sys.path.insert(0, "/packages")
from threecoin.hosts.site.start_up import precompile
precompile("/standard")`);
