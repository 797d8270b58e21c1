"""How many components? The best fit for each K, and its BIC."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from threecoin.model.engine.progress import Progress, part_of, unwatched
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.stopping import COLLAPSED, CONVERGED
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT
from threecoin.model.inference.candidates import STRONG, Candidate, arrived, polished, suggestion
from threecoin.model.inference.checks.base import Check
from threecoin.model.observations import Floats
from threecoin.model.starts.search import Effort, local_maxima, with_twin
from threecoin.model.starts.seeding import random_starts, search_starts
from threecoin.model.starts.spikes import has_spike

# Surplus components crawl for ever over ground that is flat to far less than BIC can tell.
_EFFORT, _BRIEF = Effort(8, 30, 2e-3), Effort(2, 10, 0.1)
_FEWEST_FRESH, _FRESH, _MOST_FRESH, _GROWN, _REGROWN, _FINALISTS = 6, 20, 60, 10, 3, 3  # starts
_STARTS_WORK = 60_000  # array elements in one iteration of them all
_PATIENCE = 2
_WITHIN_REACH = 25  # in BIC, of the best so far: a covariance that starts further behind is not searched
_FAR = 10  # standard deviations


def compare_sizes(
    single: Family,
    check: Check,
    least: int = 1,
    seed: int = 0,
    progress: Progress = unwatched,
    earlier: Sequence[Candidate] = (),
) -> list[Candidate]:
    """A candidate for K = 1, 2, … up to `least`, and on until two more have brought nothing.

    It ends early where the data could not fix more components. `earlier` candidates, from nearly the same
    rows, spare most of the search.
    """
    short, candidates = single.condensed(), list[Candidate]()
    search = _Search(check, check.on(short.data), seed, least)
    for k in range(1, MAX_COMPONENTS + 1):
        if k > least and k > suggestion(candidates).components + _PATIENCE:
            break
        try:
            family, searched = single.like(components=k), short.like(components=k)
        except InputError:
            break
        blank = Candidate(searched, np.zeros(0), -np.inf)
        options = [blank.under(covariance) for covariance in check.covariances(family)]
        fixable = [c for c in options if not family.unbounded or c.free_parameters <= family.data.size]
        if k > least and (family.underdetermined or not fixable):
            break
        report = part_of(progress, 1 - 0.7 ** (k - 1), 1 - 0.7**k)
        fixable = fixable or [min(options, key=lambda option: option.free_parameters)]
        best = search.best(fixable, earlier[k - 1] if k <= len(earlier) else None, report)
        if short is not single:
            best = polished(replace(best, family=family).under(best.covariance), check, report, most=2)
        candidates.append(best)
    return candidates


class _Search:
    """For K = 1, 2, … in turn. Each K starts from what the one before it found."""

    def __init__(self, check: Check, searched: Check, seed: int, least: int) -> None:
        self.check, self.searched, self.seed, self.least = check, searched, seed, least
        self.fewer: list[Candidate] = []  # under each covariance, the best first
        self.splits = np.zeros(0)  # the starts that the last K had from splitting
        self.winner: Candidate | None = None  # of all K so far

    def best(self, options: list[Candidate], earlier: Candidate | None, progress: Progress) -> Candidate:
        """Fresh starts go to the covariance that led. The others start from its fit and from their own."""
        leader = earlier or (self.fewer[0] if self.fewer and self.fewer[0].components > 1 else options[0])
        first, *others = sorted(options, key=lambda option: option.covariance != leader.covariance)
        splits = np.zeros((*first.family.held.shape, 0))
        if self.fewer:
            fewer, before = self.fewer[0], self.splits
            splits = self.splits = self.searched.split_starts(fewer.family, fewer.theta)
            # A shared covariance narrows only once all the components that hide two have been split.
            if (
                fewer.covariance.shared
                and fewer is not self.winner
                and before.size
                and first.family.data.width > 1
            ):
                splits = np.concatenate(
                    [splits, self.searched.split_starts(fewer.family, before[..., 0])], -1
                )
        fits = self._climbed(first, self._starts(first.family, splits, earlier), progress)
        for option in others:
            if not fits:
                fits += self._climbed(option, self._starts(option.family, splits, earlier), progress)
            elif earlier and first.family.cost * _MOST_FRESH > _STARTS_WORK:
                break
            elif tried := self._within_reach(option, suggestion(fits)):
                starts = [tried.theta[..., None], *[splits] * (earlier is None)]
                fits += self._climbed(option, np.concatenate(starts, axis=-1), progress)
        self.fewer = sorted(fits or [self._twin(first)], key=lambda fit: fit.bic)
        self.winner = suggestion([self.fewer[0], self.winner or self.fewer[0]])
        # Each constraint is one more try at a low BIC, so it is taken only on strong evidence.
        return min(
            self.fewer, key=lambda fit: fit.bic + STRONG * (any(fit.covariance) and fit.components > 1)
        )

    def _is_hopeless(self, fit: Candidate) -> bool:
        """Whether a fit that has climbed a little lacks too much, beside what it has gained, to win."""
        if self.winner is None or fit.components == self.least:
            return False
        gained = 2 * max(fit.log_likelihood - self.winner.log_likelihood, 0)
        return fit.bic - self.winner.bic > max(gained, 2 * STRONG)

    def _within_reach(self, option: Candidate, best: Candidate) -> Candidate | None:
        """The `best` fit under another covariance, unless that starts far behind."""
        if self._is_hopeless(best) and option.free_parameters > best.free_parameters:
            return None
        theta = best.theta[..., None].copy()
        option.covariance.impose(theta)
        tried = polished(replace(option, theta=theta[..., 0]), self.check, most=1)
        reach = _WITHIN_REACH + (not option.diagonal) * abs(tried.log_likelihood - best.log_likelihood)
        return tried if tried.bic < best.bic + reach else None

    def _starts(self, family: Family, splits: Floats, earlier: Candidate | None) -> Floats:
        """Fresh ones or the `earlier` fit; and the fit with one component fewer, with a new one somewhere."""
        if self.winner is None:
            return search_starts(family, None, _GROWN if family.fills_blanks else 1, self.seed)
        fewer, affordable = self.fewer[0], _STARTS_WORK // family.cost
        if affordable >= _MOST_FRESH:  # short data change much with one row, and cost little
            earlier = None
        # Normal components are found by their `splits`, and cost the most.
        thrifty = family.unbounded and family.components != self.least
        many = _REGROWN if earlier or (thrifty and affordable < _MOST_FRESH) else _GROWN
        grown = random_starts(family, None, many, self.seed)
        grown[:, :-1] = fewer.theta[..., None]
        grown[WEIGHT, -1] = np.geomspace(0.02, 0.5, many)
        grown[WEIGHT] /= grown[WEIGHT].sum(axis=0)
        if earlier is not None:
            return np.concatenate([earlier.theta[..., None], grown], axis=-1)
        many = int(np.clip(affordable, _FEWEST_FRESH if thrifty else _FRESH, _MOST_FRESH))
        whitened = self.searched.whitened_starts(family, many // 2, np.random.default_rng(self.seed))
        fresh = search_starts(family, None, many - whitened.shape[-1], self.seed)
        return np.concatenate([fresh, whitened, grown, splits], axis=-1)

    def _climbed(self, option: Candidate, starts: Floats, progress: Progress) -> list[Candidate]:
        """The highest maximum, unless every one is a spike."""
        family, restrain = option.family, option.restraint(self.check)
        if family.unbounded:
            option.covariance.impose(starts)
            asked = family.components == self.least > 1
            if not asked and (fit := self._briefly(option, starts, progress)):
                return [fit]
        maxima = local_maxima(family, starts, _EFFORT, progress, restrain)
        best = next((top for top in maxima if not self._has_lone_row(family, top.theta)), None)
        if best is None or best.spike:
            return []
        return [arrived(option, best.theta, best.log_likelihood, self.check)]

    def _briefly(self, option: Candidate, starts: Floats, progress: Progress) -> Candidate | None:
        """A few cycles from every start, and more from the best few if they may win. None if they spike."""
        family, restrain = option.family, option.restraint(self.check)
        ends = squarem(family, starts, _BRIEF.screening, _BRIEF.gain, progress, restrain=restrain)
        for final in (False, True):
            ranked = np.argsort(
                np.where(ends.stop_code == COLLAPSED, np.inf, -ends.log_likelihood), kind="stable"
            )
            ranked = ranked[: min(np.count_nonzero(ends.stop_code != COLLAPSED), 2 * _FINALISTS)]
            sound = (i for i in ranked if not self._is_spurious(family, ends.theta[..., i]))
            if (top := next(sound, None)) is None:
                return None
            fit = arrived(option, ends.theta[..., top], float(ends.log_likelihood[top]), self.check)
            if final or ends.stop_code[top] == CONVERGED or self._is_hopeless(fit):
                break
            finalists = ends.theta[..., ranked[ranked.tolist().index(top) :][:_FINALISTS]]
            ends = squarem(family, finalists, _BRIEF.final, _BRIEF.gain, progress, restrain=restrain)
        return fit

    def _is_spurious(self, family: Family, theta: Floats) -> bool:
        return self._has_lone_row(family, theta) or has_spike(family, theta)

    def _has_lone_row(self, family: Family, theta: Floats) -> bool:
        """A shared covariance lets any outermost row be a component. Like a spike, it must lie far off."""
        lone = theta[WEIGHT] * family.data.size < 1.5
        if not family.shared_variance or not lone.any() or lone.all():
            return False
        normals = self.searched.as_normals(theta)
        return bool(normals.among(~lone).distances(normals.means[lone]).min() < _FAR**2)

    def _twin(self, option: Candidate) -> Candidate:
        """A further component adds nothing."""
        if not self.fewer:
            raise InputError("all_collapsed", k=1, row=option.family.data.row_number(0))
        fewer = self.fewer[0]
        twin = replace(option.under(fewer.covariance), theta=with_twin(fewer.theta))
        return polished(twin, self.check, most=1)
