"""The main paths in a second browser."""

import pytest

from tests import firefox


@pytest.mark.skipif(
    not firefox.on_path(), reason="Firefox is not installed; `make test` installs it on Debian"
)
def test_step_drag_undo_the_plane_the_working_and_the_groups(server, tmp_path):
    with firefox.firefox(tmp_path) as browser:

        def click(selector, x=0.5, y=0.5):
            browser.drag(browser.point(selector, x, y))

        browser.open(f"{server.url}/?example=two-maxima&lang=en")
        browser.shows("Iteration 0 of")
        click(".tc-run")
        browser.shows("This is only a local maximum")
        assert browser.wait_for(
            "document.querySelector('.tc-climb .tc-chart').data[0].y.at(-1)"
        ) == pytest.approx(-43.262559)
        click(".tc-reset")
        browser.shows("q = 0.6000")
        browser.wait_for("!document.getAnimations().length")
        browser.drag(browser.point("[data-grip='1']"), browser.point(".tc-plot", 9.5 / 11, 0))
        browser.shows("q = 0.9000")
        click("[data-act=undo]")
        browser.shows("q = 0.6000")
        click("[data-value='\"starts\"']")
        browser.shows("4 in 10 random initial values end at a lower local maximum")
        click(".tc-plane", 0.4, 0.9)
        browser.wait_for("/0.6252[^]*Global maximum/.test(document.querySelector('.tc-own-run').textContent)")
        click("[data-value='\"working\"']")
        browser.shows("E-step")
        click("[data-value='\"answer\"']")
        browser.shows("groups")
        assert browser.errors == []
