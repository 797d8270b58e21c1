// Shows the preview that Python wrote, and reports each answer. Every control holds its own in `data-answer`.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".tc-preview-root") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "tc-preview-root";
  if (root.tcHtml !== data.html) {
    const focused = root.contains(document.activeElement) && document.activeElement.id;
    const { scrollLeft = 0, scrollTop = 0 } = root.querySelector(".tc-sheet") ?? {};
    root.innerHTML = root.tcHtml = data.html;
    root.querySelector(".tc-sheet")?.scrollTo(scrollLeft, scrollTop);
    root.querySelector(".tc-bad")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (focused !== false) (document.getElementById(focused) ?? root.querySelector("h3, h2")).focus({ preventScroll: true });
  }

  const send = (answer) => setTriggerValue("answer", { serial: data.serial, answer });
  root.onclick = (event) => {
    const button = event.target.closest("button[data-answer]");
    // The second half of a double click would land on the next question.
    if (button && event.detail < 2) send(JSON.parse(button.dataset.answer));
  };
  root.onchange = ({ target }) => target.matches("select") && send(JSON.parse(target.selectedOptions[0].dataset.answer));
  root.onsubmit = (event) => {
    event.preventDefault();
    const { name, valueAsNumber } = event.target.querySelector("input");
    send(["set", name, Math.round(valueAsNumber) || 0]);
  };
}
