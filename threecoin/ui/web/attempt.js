// "Try it first": an answer that has been typed is marked before anything is shown.
/* exported checkAttempt */

// Whether there was such an answer.
function checkAttempt() {
  const box = document.querySelector(".tc-attempt [name=typed]");
  if (!box?.value.trim() || box.value === box.defaultValue) return false;
  box.form.requestSubmit();
  return true;
}

addEventListener("click", ({ target }) => target.closest?.(".tc-attempt [data-act=half-step]") && checkAttempt());
