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

SUMMARY_COLUMNS = pd.Index(["estimate", "std_error", "df", "p_value", "ci_low", "ci_high", "fmi"])


@dataclass(repr=False, eq=False)
class Pooled:
    """The pooled result of one analysis on m completed tables.

    `estimates` has a row per table and a column for each of `names`. `within` is the mean of the
    tables' covariance matrices, and `df_complete` the degrees of freedom if there were no holes.
    `notes` lists what a reader should know: the model, its event level, columns carried along,
    and doubts. `imputations` holds the completed tables, if the result came from `fit`.
    """

    names: list[str]
    estimates: Floats
    within: Floats
    df_complete: float = np.inf
    event: str | None = None
    notes: list[str] = field(default_factory=list)
    imputations: Any = None
    has_covariances: bool = True
    prints_doubts: bool = True

    def __post_init__(self) -> None:
        self.names = [": ".join(map(str, n)) if type(n) is tuple else str(n) for n in self.names]
        if not self.df_complete > 0:
            raise ValueError(f"The model has {self.df_complete} degrees of freedom. Drop terms.")
        self._df_observed = self.df_complete * (1 - 2 / (self.df_complete + 3))
        variances = self.within.diagonal()
        usable = np.isfinite(self.estimates.sum(axis=0) + variances) & (variances >= 0)
        if bad := np.array(self.names)[~usable].tolist():
            raise ValueError(f"{bad} has no finite estimate and variance. Did every fit converge?")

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
        ends = np.array([estimate, estimate - reach, estimate + reach])
        estimate, low, high = np.exp(ends) if exponentiate else ends
        table = [estimate, error, df, p_value, low, high, fmi]
        return pd.DataFrame(np.transpose(table), self.names, SUMMARY_COLUMNS.rename(self.event))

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
        k, block = len(at), np.ix_(at, at)
        scale = np.sqrt(self.within.diagonal()[at])  # so that the columns' units do not matter
        within, between = (v[block] / np.outer(scale, scale) for v in (self.within, self.between))
        estimate = self.estimates.mean(axis=0)[at] / scale
        increase = (1 + 1 / self.m) * np.trace(np.linalg.solve(within, between)) / k
        statistic = estimate @ np.linalg.solve(within, estimate) / (k * (1 + increase))
        df = _joint_df(k, self.m, float(increase), self._df_observed)
        p_value = special.chdtrc(k, k * statistic) if df > 1e9 else special.fdtrc(k, df, statistic)
        result = {"statistic": statistic, "df_num": k, "df_den": df, "p_value": p_value}
        return pd.Series(result, name=" + ".join(asked))

    def _positions(self, term: str) -> list[int]:
        terms, wanted = [_term_of(name) for name in self.names], _term_of(term, "")
        if found := [at for at, own in enumerate(terms) if own == wanted or self.names[at] == term]:
            return found
        raise ValueError(f"No term {term!r}. The terms are {str(sorted(set(terms)))[1:-1]}.")

    def _shown(self) -> tuple[pd.DataFrame, list[str]]:
        """The table as text, with the interval beside the estimate, and the lines beneath it."""
        table = self.summary()
        notes = [note for note in self.notes if self.prints_doubts or not isinstance(note, Doubt)]
        lines = [f"Pooled over {self.m} imputations.", *notes]
        if len(notes) < len(self.notes):
            lines.append("The warning about the data still stands: it is in .notes.")
        fmi = table["fmi"].max()
        if (m := int(np.ceil(1 + (fmi / 0.05) ** 2 / 2))) > self.m:  # von Hippel (2020)
            lines.append(f"The fraction of missing information reaches {fmi:.2f}: use m = {m}.")
        text = table[["estimate", "std_error", "ci_low", "ci_high"]].map(_three_digits)
        text.insert(1, "95% interval", text.pop("ci_low") + " to " + text.pop("ci_high"))
        text["p_value"] = ["<0.001" if p < 0.001 else f"{p:.3f}" for p in table["p_value"]]
        return text.assign(fmi=table["fmi"].map("{:.2f}".format)).rename_axis(columns=None), lines

    def __repr__(self) -> str:
        table, lines = self._shown()
        return "\n".join([table.to_string(), *lines])

    def _repr_html_(self) -> str:
        table, lines = self._shown()
        wrap = "overflow-wrap: anywhere; min-width: 7.5em"  # a phone must have room for intervals
        html = re.sub(r"<tr>\s*<th>", f'<tr><th style="{wrap}">', table.to_html())
        html = html.replace("<td>", '<td style="white-space: nowrap">')
        return f'{html}<p style="text-align: left; {wrap}">{"<br>".join(map(escape, lines))}</p>'


def _three_digits(number: float) -> str:
    """At least three significant digits, with no exponent unless the number is extreme."""
    if not 1e-9 < abs(number) < 1e12:
        return f"{number:.3g}"
    exponent = int(f"{number:.2e}".partition("e")[2])
    return f"{number:,.{max(2 - exponent, 0)}f}"


def _term_of(name: str, levels: str = r"\[.*?\](?=:|$)|^[^(\[]*?: ") -> str:
    """The term behind a coefficient's name: "g:x" for "b: C(g, Sum)[S.a]:x"."""
    factors = re.sub(levels, "", name).replace(" ", "").split(":")
    return ":".join(sorted(re.sub(r"^C\((\w+|Q\(.*?\))(,.*)?\)$", r"\1", f) for f in factors))


def _joint_df(k: int, m: int, increase: float, df_observed: float) -> float:
    t = k * (m - 1)
    inverse = 1 / increase if increase > 1e-100 else np.inf
    if t <= 4:
        return min(t * (1 + 1 / k) * (1 + inverse) ** 2 / 2, df_observed)
    a = increase * t / (t - 2)
    c1, c2 = df_observed - 2 * (1 + a), df_observed - 4 * (1 + a)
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
    the fits' own. Of a mixed model, only the fixed effects are pooled.

    Examples
    --------
    >>> import imputelab as il
    >>> import statsmodels.formula.api as smf
    >>> _, tables = il.load_r_imputations()
    >>> pooled = il.pool(smf.ols("y ~ x", table).fit() for table in tables)
    >>> pooled.summary().loc["x", ["estimate", "std_error"]].round(4).tolist()
    [1.4274, 0.0501]
    """
    fits = [_read_fit(result) for result in ([results] if hasattr(results, "params") else results)]
    require_two(len(fits))
    labels, estimates, covariances, dfs, rows, models = zip(*fits)
    names = labels[0]
    if odd := {name for own in labels for name in set(own) ^ set(names)}:
        raise ValueError(f"{sorted(odd)} are not in all the fits. Use one formula and its levels.")
    orders = [[own.index(name) for name in names] for own in labels]
    aligned = np.array([estimate[order] for estimate, order in zip(estimates, orders)])
    within = np.mean([v[np.ix_(order, order)] for v, order in zip(covariances, orders)], axis=0)
    notes = [f"{models[0]} on {max(rows):,} rows."]
    if min(rows) < max(rows):
        notes.append(
            f"The fits used {min(rows):,} to {max(rows):,} rows. That is right only for a subgroup "
            "defined by an imputed column: otherwise some fits dropped rows."
        )
        warn(notes[-1])
    df = min(dfs) if df_complete is None else df_complete
    return Pooled(names, aligned, within, float(df), notes=notes)


def _read_fit(result: Any) -> tuple[list[str], Floats, Floats, float, int, str]:
    """Its names, estimates, covariance matrix, degrees of freedom, rows and kind of model."""
    if not hasattr(result, "cov_params"):
        raise TypeError(
            f"pool needs fitted statsmodels results, not {type(result).__name__}. For a model, "
            "call .fit(). For margins, contrasts or predictions, use il.pool_estimates."
        )
    model, params, covariance = result.model, result.params, result.cov_params()
    names = list(covariance.index if hasattr(covariance, "index") else model.exog_names)
    # With a column of coefficients per equation, a VAR's covariance runs by row, MNLogit's not.
    estimate = np.asarray(params, float).ravel("C" if hasattr(result, "k_ar") else "F")
    if len(set(names)) != len(estimate):
        names = [f"parameter {at}" for at in range(len(estimate))]
    kept = slice(getattr(result, "k_fe", None))  # a mixed model's variances are held as ratios
    within = np.atleast_2d(np.asarray(covariance, float))[kept, kept]
    # Clustered standard errors rest on the number of clusters, not of rows.
    df = getattr(result, "df_resid_inference", getattr(result, "df_resid", np.inf))
    df = min(df, getattr(model, "num_group", np.inf) - 1)
    return names[kept], estimate[kept], within, df, len(model.endog), type(model).__name__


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
    q, u = (pd.DataFrame(rows, dtype=float) for rows in (estimates, variances))
    require_two(len(q))
    single = np.ndim(estimates) == 1 and q.shape[1] == 1
    if set(q) == set(u) or not (single or isinstance(u.columns, pd.RangeIndex)):
        u = u.reindex(columns=q.columns.union(u.columns, sort=False))
    if q.shape != u.shape or (u.to_numpy() < 0).any():
        raise ValueError("estimates and variances need one shape and labels, no variance negative.")
    names, within = ["quantity"] if single else list(q), np.diag(u.mean(skipna=False))
    return Pooled(names, q.to_numpy(), within, df_complete, has_covariances=False)
