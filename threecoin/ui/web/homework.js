// What is typed or pasted in Homework is sent at each pause, so that a list is read at once and a reload loses nothing.
/* global wire */

const HOMEWORK_PAUSE = 350;

addEventListener("input", ({ target }) => {
  if (!target.matches?.(".tc-homework :is(textarea, [data-act=homework-answer])")) return;
  clearTimeout(target.pause);
  target.pause = setTimeout(() => {
    if (!target.inUse) return;
    const { act, value } = target.dataset;
    if (value) wire.say("homework-typing", [JSON.parse(value), target.value]);
    else wire.say(act, target.value);
  }, HOMEWORK_PAUSE);
});
