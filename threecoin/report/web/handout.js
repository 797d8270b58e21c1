// Starts the offline report's player on `story`, which Python made ahead of time.
/* global Player, PLAYER_KEYS, story */

const player = new Player(document.querySelector(".tc-stage"));
player.load(story, story.last); // a reader who touches nothing must see the result, not the first guess

addEventListener("keydown", (event) => {
  const own = event.key === " " && event.target.matches("button");
  if (!PLAYER_KEYS[event.key] || own || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  player.act(PLAYER_KEYS[event.key]);
});
