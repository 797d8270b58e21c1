// Plays `reels`, which Python made ahead of time: for each language, one from each start on the map.
/* global Player, PLAYER_KEYS, reels */

const sections = [...document.querySelectorAll("main")];
const players = sections.map((section) => new Player(section.querySelector("[data-player]")));
let language = 0;
let start = 0;

async function load(iteration) {
  const [section, player, packed] = [sections[language], players[language], reels[language][start]];
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const reel = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  if (packed !== reels[language][start]) return; // another was picked meanwhile
  players.forEach((each) => each.setPlaying(null));
  sections.forEach((each) => (each.hidden = each !== section));
  document.documentElement.lang = section.lang;
  for (const button of section.querySelectorAll("[data-start]")) {
    button.ariaPressed = Number(button.dataset.start) === start;
    if (button.ariaPressed === "true") section.querySelector(".tc-own").setAttribute("d", button.dataset.path);
  }
  player.load(reel, iteration);
}

addEventListener("click", async ({ target: { dataset } }) => {
  if (dataset.language) {
    const { iteration } = players[language];
    language = Number(dataset.language);
    await load(iteration);
  } else if (dataset.start) {
    start = Number(dataset.start);
    await load(0);
    players[language].root.scrollIntoView();
    players[language].act("play");
  }
});

addEventListener("keydown", (event) => {
  const own = event.key === " " && event.target.matches("button");
  if (!PLAYER_KEYS[event.key] || own || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  players[language].act(PLAYER_KEYS[event.key]);
});

load(Infinity); // a reader who touches nothing must see the result, not the initial values
