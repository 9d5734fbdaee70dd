"""Rubin's rules: m estimates and their variances become one estimate and an honest interval."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from .arrays import Floats
from .caller import warn
from .notes import Doubt
from .results import as_name, read_result
from .table.misread import listed
from .table.terms import Term, terms_named

SUMMARY_COLUMNS = ("estimate", "std_error", "df", "p_value", "ci_low", "ci_high", "fmi")
WOBBLE = 0.05  # the share by which a standard error may vary from seed to seed
NEARLY_ALL = 0.9  # a fraction of missing information that leaves the answer to the draws
FEW_IMPUTATIONS = 5  # with fewer, that fraction is too rough to say so
AS_GOOD_AS_INFINITE = 1e9  # degrees of freedom from which F is chi-squared
SMALLEST_P = 0.001
PLAIN_SIZES = (1e-9, 1e12)  # numbers between these are shown with no exponent


@dataclass(repr=False, eq=False)
class Pooled:
    """The pooled result of one analysis on m completed tables.

    `estimates` has a row per table and a column for each of `names`. `within` is the mean of the
    tables' covariance matrices, and `df_complete` the degrees of freedom if there were no holes:
    one number or, where they differ, one for each coefficient.
    `notes` lists what a reader should know: the model, its event level, columns carried along,
    and doubts. If the result came from `fit`, `imputations` holds the completed tables, and
    `columns` names those that the formula reads.
    """

    names: list[str]
    estimates: Floats
    within: Floats
    df_complete: float | Floats = np.inf
    event: str | None = None
    notes: list[str] = field(default_factory=list)
    imputations: Any = None
    has_covariances: bool = True
    prints_doubts: bool = True
    terms: dict[str, Term] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = [as_name(name) for name in self.names]
        if not (fewest := np.min(self.df_complete)) > 0:
            raise ValueError(f"The model has {fewest:g} degrees of freedom. Drop terms.")
        variances = self.within.diagonal()
        usable = np.isfinite(self.estimates.sum(axis=0) + variances) & (variances >= 0)
        if bad := np.array(self.names)[~usable].tolist():
            raise ValueError(f"{bad} has no finite estimate and variance. Did every fit converge?")

    @property
    def _df_observed(self) -> Floats:
        """Each coefficient's degrees of freedom if no information were missing."""
        complete = np.broadcast_to(self.df_complete, len(self.names))
        return complete * (1 - 2 / (complete + 3))

    @property
    def m(self) -> int:
        """The number of imputations."""
        return len(self.estimates)

    @property
    def between(self) -> Floats:
        """The covariance matrix of the estimates from table to table."""
        return np.atleast_2d(np.cov(self.estimates - self.estimates[0], rowvar=False))

    @property
    def mc_error(self) -> pd.Series:
        """Each estimate's Monte Carlo error, its standard deviation from seed to seed."""
        return pd.Series(np.sqrt(self.between.diagonal() / self.m), self.names, name="mc_error")

    def summary(self, level: float = 0.95, exponentiate: bool = False) -> pd.DataFrame:
        """One row per coefficient, with Barnard and Rubin's (1999) degrees of freedom.

        `level` is the intervals' confidence level. `fmi` is the fraction of missing information.
        `exponentiate` gives odds, risk or hazard ratios; `std_error` stays that of their logs.
        """
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}.")
        estimate = self.estimates.mean(axis=0)
        added = (1 + 1 / self.m) * self.between.diagonal()
        total = self.within.diagonal() + added
        with np.errstate(divide="ignore", invalid="ignore"):
            share = np.where(total > 0, added / total, 0)
            for_rows = np.where(share < 1, 1 / ((1 - share) * self._df_observed), 0)
            df = 1 / (share**2 / (self.m - 1) + for_rows)
            error = np.sqrt(total)
            p_value = 2 * special.stdtr(df, -np.abs(estimate) / error)
        reach = special.stdtrit(df, (1 + level) / 2) * error
        fmi = share + (1 - share) * 2 / (df + 3)
        low = estimate - reach
        high = estimate + reach
        if exponentiate:
            estimate, low, high = np.exp([estimate, low, high])
        table = np.column_stack([estimate, error, df, p_value, low, high, fmi])
        return pd.DataFrame(table, self.names, pd.Index(SUMMARY_COLUMNS, name=self.event))

    def wald_test(self, terms: str | Sequence[str]) -> pd.Series:
        """Test that all the coefficients of a term, or of several, are zero (the D1 test).

        Returns `statistic`, `df_num`, `df_den` and `p_value` of an F test (Li, Raghunathan and
        Rubin, 1991), with Reiter's (2007) small-sample degrees of freedom where they exist.
        Elsewhere it takes the classical ones, but never more than the rows allow.
        """
        asked = [terms] if isinstance(terms, str) else list(terms) or [""]
        at = sorted({at for term in asked for at in self._positions(term)})
        if len(at) > 1 and not self.has_covariances:
            raise ValueError("A joint test needs covariances, which pool_estimates is not given.")
        k = len(at)
        block = np.ix_(at, at)
        scale = np.sqrt(self.within.diagonal()[at])  # so that the columns' units do not matter
        within = self.within[block] / np.outer(scale, scale)
        between = self.between[block] / np.outer(scale, scale)
        estimate = self.estimates.mean(axis=0)[at] / scale
        increase = (1 + 1 / self.m) * np.trace(np.linalg.solve(within, between)) / k
        statistic = estimate @ np.linalg.solve(within, estimate) / (k * (1 + increase))
        df = _joint_df(k, self.m, float(increase), self._df_observed[at].min())
        if df > AS_GOOD_AS_INFINITE:
            p_value = special.chdtrc(k, k * statistic)
        else:
            p_value = special.fdtrc(k, df, statistic)
        result = {"statistic": statistic, "df_num": k, "df_den": df, "p_value": p_value}
        return pd.Series(result, name=" + ".join(asked))

    def _positions(self, asked: str) -> list[int]:
        """Where the coefficients of this term are, or the one coefficient of this name."""
        wanted = terms_named(asked)
        found = [
            at
            for at, name in enumerate(self.names)
            if name == asked or self.terms.get(name) in wanted
        ]
        if not found:
            known = {":".join(sorted(self.terms.get(name, ()))) or name for name in self.names}
            raise ValueError(f"No term {asked!r}. The terms are {listed(sorted(known), 100)}.")
        return found

    def _table_as_text(self) -> pd.DataFrame:
        table = self.summary().rename_axis(columns=None)
        low = table["ci_low"].map(_three_digits)
        high = table["ci_high"].map(_three_digits)
        return pd.DataFrame(
            {
                "estimate": table["estimate"].map(_three_digits),
                "95% interval": low + " to " + high,
                "std_error": table["std_error"].map(_three_digits),
                "p_value": table["p_value"].map(_p_value),
                "fmi": table["fmi"].map("{:.2f}".format),
            }
        )

    def _lines_beneath(self) -> list[str]:
        notes = [note for note in self.notes if self.prints_doubts or not isinstance(note, Doubt)]
        lines = [f"Pooled over {self.m} imputations.", *notes]
        if len(notes) < len(self.notes):
            lines.append("The warning about the data still stands: it is in .notes.")

        # Where the tables agree, what little fmi shows comes from having few rows.
        fmi = self.summary()["fmi"].where(self.mc_error > 0, 0)
        reaches = f"The fraction of missing information reaches {fmi.max():.2f}"
        enough = int(np.ceil(1 + (fmi.max() / WOBBLE) ** 2 / 2))  # von Hippel (2020)
        if fmi.max() > NEARLY_ALL and self.m >= FEW_IMPUTATIONS:
            lines.append(
                f"{reaches}: the data say almost nothing about "
                f"{listed(fmi.index[fmi > NEARLY_ALL])}, and more imputations cannot change that."
            )
        elif enough > self.m:
            lines.append(f"{reaches}: use m = {enough}.")
        return lines

    def __repr__(self) -> str:
        return "\n".join([self._table_as_text().to_string(), *self._lines_beneath()])

    def _repr_html_(self) -> str:
        return html_with_notes(self._table_as_text(), self._lines_beneath())


def html_with_notes(table: pd.DataFrame, lines: Iterable[str]) -> str:
    """A table of text, with lines beneath it. Long names wrap, to leave room for numbers."""
    wrap = "overflow-wrap: anywhere; min-width: 7.5em"
    html = re.sub(r"<tr>\s*<th>", f'<tr><th style="{wrap}">', table.to_html())
    html = html.replace("<td>", '<td style="white-space: nowrap">')
    return f'{html}<p style="text-align: left; {wrap}">{"<br>".join(map(escape, lines))}</p>'


def _p_value(p: float) -> str:
    return f"<{SMALLEST_P}" if p < SMALLEST_P else f"{p:.3f}"


def _three_digits(number: float) -> str:
    """At least three significant digits, with no exponent unless the number is extreme."""
    smallest, largest = PLAIN_SIZES
    if not smallest < abs(number) < largest:
        return f"{number:.3g}"
    exponent = int(f"{number:.2e}".partition("e")[2])
    return f"{number:,.{max(2 - exponent, 0)}f}"


def _joint_df(k: int, m: int, increase: float, df_observed: float) -> float:
    """The joint test's second degrees of freedom. The letters are those of Reiter (2007)."""
    t = k * (m - 1)
    inverse = 1 / increase if increase > 1e-100 else np.inf
    if t <= 4:
        return min(t * (1 + 1 / k) * (1 + inverse) ** 2 / 2, df_observed)
    a = increase * t / (t - 2)
    c1 = df_observed - 2 * (1 + a)
    c2 = df_observed - 4 * (1 + a)
    if np.isinf(df_observed) or c2 <= 0:  # no need for Reiter's expansion, or too few rows for it
        return min(4 + (t - 4) * (1 + (1 - 2 / t) * inverse) ** 2, df_observed)
    series = c1 / ((1 + a) ** 2 * c2) + 8 * c1 / ((1 + a) * c2**2) + 4 / ((1 + a) * c2)
    series += 4 / (c1 * c2) + 16 * c1 / c2**3 + 8 / c2**2
    return 4 + 1 / (1 / c2 + a**2 * series / (t - 4))


def require_two(count: int) -> None:
    if count < 2:
        raise ValueError(f"Pooling needs at least two imputations, not {count}. Raise m.")


def pool(results: Iterable[Any], df_complete: float | None = None) -> Pooled:
    """Pool statsmodels results, one per completed table, by Rubin's (1987) rules.

    Nothing checks that the draws suit the analysis; `fit` does. A generator keeps only one
    result in memory. `df_complete`, the degrees of freedom if there were no holes, defaults to
    the fits' own, or to those of their groups where a coefficient rests on comparing groups. Of a
    mixed model, only the fixed effects are pooled.

    Examples
    --------
    >>> import imputelab as il
    >>> import statsmodels.formula.api as smf
    >>> _, tables = il.load_r_imputations()
    >>> pooled = il.pool(smf.ols("y ~ x", table).fit() for table in tables)
    >>> pooled.summary().loc["x", ["estimate", "std_error"]].round(4).tolist()
    [1.4274, 0.0501]
    """
    if hasattr(results, "params"):
        results = [results]
    fits = [read_result(result) for result in results]
    require_two(len(fits))
    first = fits[0]
    if odd := {*(set(fit.names) ^ set(first.names)) for fit in fits}:
        raise ValueError(f"{sorted(odd)} are not in all the fits. Use one formula and its levels.")

    estimates = []
    within = np.zeros_like(first.covariance)
    df = np.full(len(first.names), np.inf)
    for fit in fits:
        order = [fit.names.index(name) for name in first.names]
        estimates.append(fit.estimate[order])
        within += fit.covariance[np.ix_(order, order)] / len(fits)
        df = np.minimum(df, fit.df[order])
    if df_complete is not None:
        df[:] = df_complete

    fewest = min(fit.rows for fit in fits)
    most = max(fit.rows for fit in fits)
    notes = [f"{first.model} on {most:,} rows."]
    if fewest < most:
        notes.append(
            f"The fits used {fewest:,} to {most:,} rows. That is right only for a subgroup "
            "defined by an imputed column: otherwise some fits dropped rows."
        )
        warn(notes[-1])
    shared_df = float(df[0]) if (df == df[0]).all() else df
    return Pooled(
        first.names, np.array(estimates), within, shared_df, notes=notes, terms=first.terms
    )


def pool_estimates(estimates: Any, variances: Any, df_complete: float = np.inf) -> Pooled:
    """Pool any quantities from their m estimates and their m squared standard errors.

    Give one number per table, or one labelled row, such as a Series, per table.

    Examples
    --------
    >>> import imputelab as il
    >>> il.pool_estimates([1, 2, 3], [1, 1, 1]).summary()[["estimate", "df"]]
              estimate     df
    quantity       2.0  6.125
    """
    q = pd.DataFrame(estimates, dtype=float)
    u = pd.DataFrame(variances, dtype=float)
    require_two(len(q))
    is_single = np.ndim(estimates) == 1 and q.shape[1] == 1
    is_labelled = not is_single and not isinstance(u.columns, pd.RangeIndex)
    if is_labelled or set(q) == set(u):
        u = u.reindex(columns=q.columns.union(u.columns, sort=False))
    if q.shape != u.shape or (u.to_numpy() < 0).any():
        raise ValueError("estimates and variances need one shape and labels, no variance negative.")
    names = ["quantity"] if is_single else list(q)
    within = np.diag(u.mean(skipna=False))
    return Pooled(names, q.to_numpy(), within, df_complete, has_covariances=False)
