// Enlarges a picture, and offers its files. A picture is the parent of a button with data-enlarges. It stays where
// it is, so that the player and the grips still work, and the rest of the page makes way: see figures.css.
/* global nextPaint, page, pictureFiles, saveFile, stage, statusLine, wire */

const MOVERS = "#tc-view :is(.tc-player, .tc-knob, .tc-presses, .tc-moves, .tc-picks), #tc-figure-bar, #tc-notices";

// The charts that take the plane's place stand still.
const isPlayed = (picture) => picture.matches(".tc-stage :not(.tc-aside *)");

const enlarged = {
  find: null, // gives the picture, which a redrawing of the page may have replaced
  roles: new Map(),
  observer: new MutationObserver(() => enlarged.mark()),

  open(name, find) {
    Object.assign(this, { name, find, scrolled: document.getElementById("tc-main").scrollTop });
    this.mark();
    this.observer.observe(page.root, { subtree: true, childList: true, attributeFilter: ["data-enlarged"] });
    document.querySelector("[data-closes-figure]").focus();
  },

  // Morphing the page wipes the marks, and they are back before it is painted.
  mark() {
    const picture = this.find?.();
    if (this.find && !picture) return this.close();
    const roles = new Map();
    const give = (element, role, around) => {
      roles.set(element, role);
      for (let outer = element; outer !== page.root;) roles.set((outer = outer.parentElement), around);
    };
    if (picture) {
      for (const mover of page.root.querySelectorAll(MOVERS))
        if (!picture.contains(mover)) give(mover, "mover", "around-mover");
      give(picture, "picture", "around");
    }
    for (const element of this.roles.keys()) if (!roles.has(element)) delete element.dataset.enlarged;
    for (const [element, role] of roles) if (element.dataset.enlarged !== role) element.dataset.enlarged = role;
    this.roles = roles;
    const kind = picture?.matches(".tc-scene") ? "scene" : picture && isPlayed(picture) ? "played" : "still";
    if (picture) document.documentElement.dataset.enlarging = kind;
    else delete document.documentElement.dataset.enlarging;
  },

  close() {
    const picture = this.find();
    this.find = null;
    this.observer.disconnect();
    this.mark();
    picture?.querySelector(":scope > [data-enlarges]")?.focus({ preventScroll: true });
    document.getElementById("tc-main").scrollTop = this.scrolled;
  },

  async save(format) {
    if (this.saving) return;
    const { find, name } = this;
    const picture = find();
    const played = isPlayed(picture);
    if (played) stage.player.setPlaying(null);
    const file = ["threecoin", name, ...(played && format !== "gif" ? [stage.player.frame.i] : [])].join("-");
    statusLine.toggle("saving", (this.saving = true));
    try {
      const blob = await pictureFiles[format](picture, () => this.find === find);
      if (blob && this.find === find) saveFile(blob, `${file}.${format}`);
    } catch (failure) {
      console.warn(failure);
      if (this.find === find) statusLine.flash("no_picture", true);
    }
    statusLine.toggle("saving", (this.saving = false));
  },
};

// Share has no player, so its animation is made in Watch EM. Python gets `back` to return with.
async function animateRun(back) {
  const watching = () => wire.data.place.tab === "watch";
  const refused = () => wire.away || page.root.querySelector(".tc-stage [role=alert]");
  const ready = () => stage.present && stage.reel?.key === wire.data.stage.key && stage.player.reel === stage.reel;
  wire.say("tab", "watch");
  await wire.catchUp();
  const waiting = () => !ready() || page.drawn !== wire.data || !window.Plotly;
  while (watching() && !refused() && waiting()) await nextPaint();
  if (!watching() && !wire.away) return;
  if (refused()) return statusLine.flash("no_picture", true);
  enlarged.open("run", () => page.root.querySelector(".tc-scene"));
  await enlarged.save("gif");
  if (enlarged.find) enlarged.close();
  wire.say("animated", back);
}

addEventListener("click", ({ target, detail }) => {
  const button = target.closest?.("button");
  const { enlarges, saves, closesFigure, animates } = button?.dataset ?? {};
  if (detail > 1) return; // the second half of a double click may land on the bar
  if (enlarges) {
    const namesakes = () => [...page.root.querySelectorAll(`[data-enlarges="${enlarges}"]`)];
    const place = namesakes().indexOf(button);
    enlarged.open(enlarges, () => namesakes()[place]?.parentElement);
  } else if (saves) enlarged.save(saves);
  else if (closesFigure !== undefined) enlarged.close();
  else if (animates) animateRun(animates);
});

addEventListener("keydown", ({ key }) => key === "Escape" && enlarged.find && enlarged.close());
