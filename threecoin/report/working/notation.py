"""How each family's formulas are written, in LaTeX. Coins and Gaussians follow Li Hang."""

from dataclasses import dataclass
from functools import cached_property

from threecoin.model.explain.updates import Estimated, Update
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.poissons import PoissonFamily
from threecoin.report.stories.answers import AnswerStory
from threecoin.report.stories.base import Story
from threecoin.report.stories.counts import CountStory
from threecoin.report.stories.ratings import RatingStory

# Its name under `symbols` in the catalogue, a responsibility, a weight, a row, and P(row | component).
_FAMILIES = {
    CoinFamily: ("coins", r"\mu", r"\pi", "y", ""),
    GaussianFamily: ("gaussians", r"\hat\gamma", r"\alpha", "y", r"\phi(y_j \mid \mu_k,\sigma_k^2)"),
    PoissonFamily: ("counts", r"\gamma", r"\pi", "x", ""),
    LatentClassFamily: ("answers", r"\gamma", r"\pi", "y", ""),
    MultivariateFamily: ("points", r"\gamma", r"\pi", "x", r"\mathcal N(x_j \mid \mu_k,\Sigma_k)"),
}
_PLAIN = {r"\mu": "μ", r"\gamma": "γ", r"\hat\gamma": "γ"}


@dataclass(frozen=True)
class Written:
    """One update: `symbol` is the sum `above` over the sum `below`."""

    symbol: str
    above: str
    below: str
    headings: tuple[str, str]  # one row's terms of the two sums, in plain text


class Notation:
    def __init__(self, story: Story) -> None:
        self.story, self.counted = story, story.family.data.counted
        self.name, self.gamma, self.weight, self.row, self.density = _FAMILIES[type(story.family)]
        if self.name == "coins":
            self.weight, self.density = story.say("term.pi").replace("π", r"\pi"), self.tossed("p_k")
        if isinstance(story, AnswerStory | CountStory):
            self.density = story.density
        self.name = "ratings" if isinstance(story, RatingStory) else self.name
        self.exposed = "exposure" in story.family.data.column_names
        self.each_row = r"\sum_j f_j\," if self.counted else r"\sum_j "

    @cached_property
    def single_tosses(self) -> bool:
        """The book has one toss y per observation; longer ones have h heads in m."""
        family = self.story.family
        return isinstance(family, CoinFamily) and family.data.longest == 1

    def tossed(self, chance: str) -> str:
        """The probability of an observation from a coin with this chance of heads."""
        heads, tails = ("y_j", "1-y_j") if self.single_tosses else ("h_j", "m_j-h_j")
        return f"{chance}^{{{heads}}}(1-{chance})^{{{tails}}}"

    def share(self, k: int) -> str:
        if self.story.grouped:
            return rf"{self.gamma}_{{j{k + 1}}}"
        return ("\\mu_j", r"(1-\mu_j)")[k]

    def symbols(self) -> str:
        """What every letter stands for."""
        story, say, name = self.story, self.story.say, self.name
        parts = ["rows", *["frequency"] * self.counted]
        if name == "coins":
            parts += ["toss" if self.single_tosses else "tosses", "coins" if story.grouped else "two_coins"]
        else:
            parts += [name, *["exposure"] * self.exposed, *["blanks"] * story.family.fills_blanks]
        sentences = (say(f"symbols.{part}", n=story.family.data.size) for part in parts)
        return say("sentence_separator").join(sentences)

    def written(self, update: Update) -> Written:
        k, grouped = update.component + 1, self.story.grouped
        d, e = [column + 1 for column in (*update.columns, 0, 0)[:2]]
        choice = f"{d},{e}" if self.name == "ratings" else d  # a question, and which of its answers
        own = "k" if update.pooled else k  # whose mean a spread is taken about
        heads, tosses = ("y", "") if self.single_tosses else ("h", "m")
        # The symbol, what a row brings above and below the line, and the same two in plain text.
        symbol, above, below, *plain = {
            Estimated.WEIGHT: (f"{self.weight}_{{{k}}}" if grouped else self.weight, "", "", "", ""),
            Estimated.CHANCE: (
                f"p_{{{k}}}" if grouped else "pq"[k > 1],
                *(f"{heads}_j", tosses and "m_j", heads, tosses),
            ),
            Estimated.RATE: (rf"\lambda_{{{k}}}", "x_j", "T_j" * self.exposed, "x", "T" * self.exposed),
            Estimated.MEAN: (rf"\mu_{{{k}}}", "y_j", "", "y", ""),
            Estimated.VARIANCE: (
                r"\sigma^2" if update.pooled else rf"\sigma_{{{k}}}^2",
                *(rf"(y_j-\mu_{{{own}}})^2", "", "(y−μ)²", ""),
            ),
            Estimated.ANSWER: (rf"\mu_{{{k},{choice}}}", f"y_{{j{choice}}}", f"a_{{j{d}}}", "y", "a"),
            Estimated.CENTRE: (rf"\mu_{{{k},{d}}}", f"x_{{j{d}}}", "", "x", ""),
            Estimated.COVARIANCE: (
                rf"\Sigma_{{{d},{e}}}" if update.pooled else rf"(\Sigma_{{{k}}})_{{{d},{e}}}",
                *(rf"(x_{{j{d}}}-\mu_{{{own},{d}}})(x_{{j{e}}}-\mu_{{{own},{e}}})", "", "(x−μ)(x−μ)", ""),
            ),
        }[update.kind]
        if self.story.family.fills_blanks and update.kind != Estimated.WEIGHT:
            above, plain[0] = above.replace("x_{j", rf"\hat x_{{j{own},"), plain[0].replace("x", "x̂")
            if update.kind == Estimated.COVARIANCE:
                above, plain[0] = rf"[{above} + C_{{j{own},{d},{e}}}]", f"[{plain[0]}+C]"
        summed = self.summed(update)
        share = "(1−μ)" if k > 1 and not grouped else _PLAIN[self.gamma]
        top, bottom = ("·".join(filter(None, ["f" * self.counted, share, factor])) for factor in plain)
        if update.pooled or update.kind == Estimated.WEIGHT:
            top = f"∑ₖ {top}" if update.pooled else top
            return Written(symbol, rf"{summed}\,{above}", "n", (top, "f" if self.counted else "1"))
        return Written(symbol, rf"{summed}\,{above}", rf"{summed}\,{below}", (top, bottom))

    def summed(self, update: Update) -> str:
        """The responsibilities that an update adds up."""
        if update.pooled:
            return rf"\sum_k{self.each_row}{self.gamma}_{{jk}}"
        return self.each_row + self.share(update.component)
