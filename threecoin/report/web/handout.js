// Plays the frames in `story`, which Python rendered ahead of time.
const part = (id) => document.getElementById(id);
const last = story.frames.length - 1;
let current = 0;
let timer = null;

function show(place) {
  current = Math.max(0, Math.min(last, place));
  const frame = story.frames[current];
  part("position").textContent = frame.label;
  part("readout").innerHTML = frame.readout;
  part("table").innerHTML = frame.table;
  part("scrubber").value = current;
  drawCharts(part("charts"), structuredClone(frame.figures), { saveLabel: story.words.save });
  if (current === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  part("play").textContent = story.words.play;
}

function play() {
  if (current === last) show(0);
  timer = setInterval(() => show(current + 1), Math.max(120, Math.min(700, 8000 / last)));
  part("play").textContent = story.words.pause;
}

const moves = { reset: () => 0, back: () => current - 1, step: () => current + 1, run: () => last };
for (const [id, to] of Object.entries(moves)) part(id).onclick = () => (pause(), show(to()));
part("play").onclick = () => (timer ? pause() : play());
part("scrubber").max = last;
part("scrubber").oninput = ({ target }) => (pause(), show(Number(target.value)));
matchMedia("(prefers-color-scheme: dark)").onchange = () => show(current);
show(last); // a reader who touches nothing must see the result, not the first guess
