// What Streamlit's own scripts use at start-up, and Safari 16.4 and Chrome 110 lack.
(() => {
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));
  const fill = (owner, name, value) =>
    owner[name] || Object.defineProperty(owner, name, { value, writable: true, configurable: true });

  fill(iterators, "toArray", function () {
    return [...this];
  });
  fill(Promise, "withResolvers", () => {
    const parts = {};
    parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
    return parts;
  });
  fill(AbortSignal, "any", (signals) => {
    const controller = new AbortController();
    for (const signal of signals) {
      if (signal.aborted) controller.abort(signal.reason);
      signal.addEventListener("abort", () => controller.abort(signal.reason));
    }
    return controller.signal;
  });

  // Those of its patterns with the flag v that the page needs mean the same with u.
  if (!("unicodeSets" in RegExp.prototype)) {
    const older = (Native, [pattern, flags]) => new Native(pattern, flags?.replace("v", "u"));
    window.RegExp = new Proxy(RegExp, { construct: older, apply: (Native, _, given) => older(Native, given) });
  }
})();
