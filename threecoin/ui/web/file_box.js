// Streamlit refuses a file with a red chip and an English tooltip. This hears of it first, and tells Python.

export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.closest("[class*=st-key-box-]");
  for (const [name, words] of Object.entries(data.words)) box.style.setProperty(`--tc-${name}`, JSON.stringify(words));

  function check(event) {
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (!file) return;
    const known = data.endings.some((ending) => file.name.toLowerCase().endsWith(ending));
    if (known && file.size <= data.bytes) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.dataTransfer) event.target.dispatchEvent(new DragEvent("dragleave", { bubbles: true }));
    else event.target.value = "";
    setTriggerValue("refused", { name: file.name, known });
  }

  box.tcListening?.abort();
  const { signal } = (box.tcListening = new AbortController());
  for (const type of ["change", "drop"]) box.addEventListener(type, check, { capture: true, signal });
}
