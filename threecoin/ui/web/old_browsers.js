// Runs before anything else, in any browser, and so keeps to the oldest syntax.
/* exported isTooOld */

function isTooOld() {
  try {
    new RegExp("(?<=a)b"); // Safari has it from 16.4
    return !([].toSorted && window.CSS.supports("container-type", "size") && window.CSS.supports("selector(:has(*))"));
  } catch (missing) {
    return Boolean(missing);
  }
}
