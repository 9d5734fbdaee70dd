"""Whether a formula may be fitted, and statsmodels' fit of it to every completed table."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import Logit, NegativeBinomial, Poisson, Probit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS
from statsmodels.tools.sm_exceptions import ModelWarning

from .arrays import Floats, Ints, Values, slices
from .pooling import Pooled
from .table.columns import Column
from .table.doubts import never_observed
from .table.formula import Design, Formula
from .table.misread import listed

BINARY, COUNTS = (Logit, Probit), (Poisson, NegativeBinomial)
COV_TYPES = ("nonrobust", "HC0", "HC1", "HC2", "HC3")
UNCHECKED_ROUTE = (
    "call tables = il.impute(data), fit each table yourself and give the results to il.pool. "
    "Nothing checks that route, so make sure that the draws suit the analysis."
)


def refuse(problems: Iterable[str]) -> None:
    """Report any problems together."""
    if message := "\n".join(problems):
        raise ValueError(message)


def not_built(what: str, advice: str) -> ValueError:
    return ValueError(f"il.fit is not built for {what}. {advice} Or {UNCHECKED_ROUTE}")


def undefined(what: str, rows: int) -> ValueError:
    return ValueError(
        f"{what} is undefined or infinite in {rows} rows, as the log of zero would be. Change the "
        "transform or correct those values, and check that no shift= leaves its domain."
    )


def standardising_map(design: Floats) -> tuple[Floats, Ints]:
    """A matrix that turns `design` into uncorrelated columns of unit size, and the columns kept.

    A column that is a combination of earlier ones is not kept.
    """
    triangle: Any = design[:0]
    kept = np.arange(design.shape[1])
    for part in slices(len(design)):
        triangle = np.linalg.qr(np.vstack([triangle, design[part]]), mode="r")
    sizes = np.linalg.norm(triangle, axis=0)
    while True:
        root: Any = np.linalg.qr(triangle[:, kept], mode="r")
        novel = np.zeros(len(kept), bool)
        novel[: len(root)] = np.abs(root.diagonal()) > 1e-12 * sizes[kept[: len(root)]]
        if novel.all():
            break
        kept = np.delete(kept, novel.argmin())
    mapping = np.zeros((design.shape[1], len(kept)))
    mapping[kept] = np.linalg.inv(root) * len(design) ** 0.5
    return mapping, kept


def finite_arrays(design: Design, values: Values) -> tuple[Floats, Floats]:
    """The design and the outcome. statsmodels would drop a row with NaN; this refuses it."""
    x, y = design.matrix(values), design.outcome(values).reshape(design.rows, -1)
    for names, numbers in [(design.names, x), ([design.formula.outcome.name()] * y.shape[1], y)]:
        if (bad := (~np.isfinite(numbers)).sum(axis=0)).any():
            raise undefined(names[bad.argmax()], int(bad.max()))
    return x, y


def check_drawable(design: Design, values: Values, methods: Mapping[str, str]) -> None:
    """Refuse a formula that the draws cannot follow."""
    formula, columns = design.formula, design.columns
    left = formula.reads[formula.outcome]
    if len(left) != 1 or left & formula.predictors or not columns[min(left)].width:
        what = f"the outcome {formula.outcome.name()}, which is not one varying column of its own"
        raise not_built(what, "Make it one first.")
    for factor, names in formula.reads.items():
        evaluated = design.evaluate(factor, values).reshape(design.rows, -1)
        holes = np.concatenate([np.zeros(0, int), *(columns[name].holes for name in names)])
        if bad := np.count_nonzero(~np.isfinite(np.delete(evaluated, holes, 0).sum(axis=1))):
            raise undefined(factor.name(), int(bad))
        if not holes.size or factor in formula.arithmetic:
            continue
        if evaluated.shape[1] > 1:
            what = f"{factor.name()}, a spline or other basis of a column with holes"
            raise not_built(what, "Powers and logs work.")
        if not design.is_row_by_row(factor, values):
            what = f"{factor.name()}, whose value in one row depends on other rows"
            raise not_built(what, "center(x) and scale(x) work.")
    for term in design.info.terms:
        for name in formula.columns_of(term) if not formula.is_main_effect(term) else ():
            if methods.get(name) == "pmm" and columns[name].holes.size:
                what = f"matching {name!r}, which enters {term.name()}"
                raise not_built(what, "Leave it at the default method.")


def check_estimable(design: Design, values: Values) -> None:
    """Refuse a coefficient that would come from the draws alone."""
    columns = [design.columns[name] for name in sorted(design.formula.columns)]
    incomplete = [column for column in columns if column.holes.size]
    x, problems = np.nan_to_num(design.matrix(values), False, 0, 0, 0), []
    kept, by_level = standardising_map(x)[1], np.zeros(x.shape[1], bool)
    for term, span in design.info.term_slices.items():
        by_level[span] = any(
            design.columns[n].makes_groups for n in design.formula.columns_of(term)
        )
    for column in incomplete:
        if (seen := design.rows - column.holes.size) <= len(kept):
            problems.append(
                f"Column {column.name!r} has too few observed values: {seen}, for a model "
                f"with {len(kept)} coefficients. Use fewer terms or levels."
            )
        elif by_level.any():
            lost = np.setdiff1d(kept, standardising_map(np.delete(x, column.holes, 0))[1])
            if names := [design.names[at] for at in lost if by_level[at]]:
                problems.append(
                    f"The data say nothing about {listed(names)}, because {column.name!r} is "
                    "missing for a whole level. Merge that level with another, or drop its rows."
                )
                problems += [f"It {doubt}." for doubt in never_observed(column, columns)]
    for a, b in combinations(incomplete, 2):
        if np.isnan(a.values + b.values).all():
            problems.append(f"{a.name!r} and {b.name!r} are never observed together. Drop one.")
    refuse(problems)


def check_allowed(
    design: Design, values: Values, columns: Mapping[str, Column], drawn: Values,
    drawn_for: str | None, methods: Mapping[str, str], estimator: Estimator,
) -> None:  # fmt: skip
    """Refuse a term that the draws did not hold: they hold main effects, and their own formula.

    A term of another name, or a column made by `map`, passes if it is a weighted sum of those.
    """
    formula, (x, y) = design.formula, finite_arrays(design, values)
    made = {n for n in values if n not in drawn or not np.array_equal(values[n], drawn[n])}
    doubtful = {
        term.name(): x[:, span]
        for term, span in design.info.term_slices.items()
        if formula.columns_of(term) & made
        or not (formula.text == drawn_for or formula.is_main_effect(term))
    }
    left = formula.reads[formula.outcome]
    # Draws that keep a column's shape suit any function of it, as an outcome.
    if (
        left & made
        or len(left) != 1
        or (methods[min(left)] == "normal" and formula.outcome not in formula.plain)
    ):
        doubtful[formula.outcome.name()] = y
    if not doubtful:
        return
    parts = [np.ones(design.rows)] + [
        drawn[n] if c.levels is None else drawn[n][:, None] == np.arange(c.width)
        for n, c in columns.items()
        if c.width
    ]
    with suppress(ValueError):  # the caller's own function may be out of sight by now
        own = Formula(drawn_for, columns, formula.scope) if drawn_for else None
        if own and own.reads[own.outcome] == left:
            parts.append(Design(own, columns, drawn).matrix(drawn))
    basis = np.column_stack(parts)
    basis = basis @ standardising_map(basis)[0]
    for name, numbers in doubtful.items():
        centred = numbers - numbers.mean(axis=0)
        residual = centred - basis @ np.linalg.lstsq(basis, centred)[0]
        if (residual**2).sum() > 1e-10 * (centred**2).sum() + 1e-26 * (numbers**2).sum():
            inline = ", writing each derived column as I(...)" * bool(made)
            raise ValueError(
                f"The draws did not allow for {name}, so the estimates would be biased and the "
                f"intervals wrong. Impute with the analysis in mind{inline}: "
                f"il.fit({formula.text!r}, data{estimator.arguments})."
            )


class Estimator:
    """A statsmodels class, or a partial of one, and the kind of standard error."""

    def __init__(self, model: Any, cov_type: str = "nonrobust") -> None:
        self.options = model.keywords if isinstance(model, partial) else {}
        model = model.func if isinstance(model, partial) else model
        self.model, self.cov_type = getattr(model, "__self__", model), cov_type  # smf.ols is OLS's
        self.name = getattr(self.model, "__name__", repr(model))
        if self.model not in (OLS, GLM, *BINARY, *COUNTS):
            advice = "Use sm.OLS, Logit, Probit, Poisson, NegativeBinomial or GLM."
            raise not_built(f"model={self.name}", advice)
        if cov_type not in COV_TYPES:
            raise not_built(f"cov_type={cov_type!r}", f"Use one of {listed(COV_TYPES)}.")
        if self.model is not OLS and cov_type != "nonrobust":
            self.cov_type = "HC0"  # statsmodels computes this, whichever of the four is asked for
        self.arguments = "" if self.model is OLS else f", model=sm.{self.name}"
        family = self.options.get("family")
        self.binary = self.model in BINARY or isinstance(family, families.Binomial)
        self.is_poisson = self.model is Poisson or isinstance(family, families.Poisson)
        signed = family is None or isinstance(family, families.Gaussian)
        self.never_negative = self.model in COUNTS or not signed
        if family:
            kind, link = type(family).__name__, type(family.link).__name__
            self.name = f"GLM ({kind}, {link} link)"
            made = f"sm.families.{kind}(sm.families.links.{link}())"
            self.arguments = f", model=partial(sm.GLM, family={made})"
        self.arguments += f", cov_type={cov_type!r}" * (cov_type != "nonrobust")

    def outcome_levels(self, design: Design, values: Values) -> list[object]:
        """The two levels of an outcome to be coded 0 and 1. Empty if it is used as it stands."""
        info, y = design.factor_infos[design.formula.outcome], design.outcome(values)
        name = design.formula.outcome.name()
        if info.type == "categorical":
            levels = list(info.categories)
        elif self.binary or info.num_columns > 1:
            levels = np.unique(y).tolist()
        elif self.never_negative and (y < 0).any():
            raise ValueError(
                f"{self.name} is for counts or amounts, but {name} has negative values."
            )
        else:
            return []
        if len(levels) != 2:
            raise ValueError(
                f"The outcome {name} has {len(levels)} levels ({listed(levels)}), and sm."
                f"{self.model.__name__} needs two{'' if self.binary else ', or numbers'}. "
                f"Recode it, or {UNCHECKED_ROUTE}"
            )
        return levels

    def fit_tables(self, design: Design, table: Callable[[int], Values], m: int) -> Pooled:
        """Fit one frozen design to `table(0)` up to `table(m - 1)`, and pool."""
        levels = self.outcome_levels(design, table(0))
        coded = design.factor_infos[design.formula.outcome].type == "categorical"
        estimates, extras, covariance_sum = [], list[float](), np.zeros(())
        for number in range(m):
            x, y = finite_arrays(design, table(number))
            y = y[:, 0] == levels[1] if levels and not coded else y[:, 0]
            # statsmodels loses a slope when one column is a billion times another, so it is given
            # standardised columns, and its answer is mapped back.
            if number == 0:
                mapping, kept = standardising_map(x)
                back, size = mapping[kept], len(kept)
                if design.rows <= size:
                    raise ValueError(
                        f"{design.rows} rows are too few for this formula. Drop terms."
                    )
            same = size == x.shape[1] or np.array_equal(standardising_map(x)[1], kept)
            x = x @ mapping
            if not same or np.linalg.eigvalsh(x.T @ x)[0] < 1e-9 * len(x):
                raise ValueError(
                    "A level, or a pair of levels in an interaction, occurs in some completed "
                    "tables and not in others, so it cannot be pooled. Merge rare levels."
                )
            estimate, covariance = self._fit(y.astype(float), x)
            estimates.append(back @ estimate[:size])
            extras.extend(estimate[size:])
            covariance_sum = covariance_sum + back @ covariance[:size, :size] @ back.T
        names = [design.names[at] for at in kept]
        pooled = Pooled(names, np.array(estimates), covariance_sum / m, design.rows - size)
        errors = f", with {self.cov_type} standard errors" * (self.cov_type != "nonrobust")
        pooled.notes.append(
            f"{self.name} of {design.formula.text} on {design.rows:,} rows{errors}."
        )
        outcome = design.formula.outcome.name()
        if levels:
            event = f"{levels[1]:g}" if isinstance(levels[1], float) else levels[1]
            pooled.event = f"{outcome} = {event}"
            pooled.notes.append(f"The event is {pooled.event}.")
        if self.model is OLS and len(np.unique(y)) == 2:
            pooled.notes.append("The estimates are shares, not log odds: for those use sm.Logit.")
        if extras:
            pooled.notes.append(f"The dispersion, alpha, averages {np.mean(extras):.3g}.")
        if dropped := [name for name in design.names if name not in names]:
            pooled.notes.append(f"Left out, as other terms determine them: {listed(dropped)}.")
        return pooled

    def _start_for_counts(self, y: Floats, x: Floats) -> Floats:
        """From zero, statsmodels' optimisers overflow on all but small counts. Its GLM does not."""
        offsets = {key: self.options.get(key) for key in ("offset", "exposure")}
        start = GLM(y, x, families.Poisson(), hasconst=True, **offsets).fit().params
        if self.model is Poisson or self.options.get("loglike_method") == "geometric":
            return start
        return np.append(start, 0.5)  # the dispersion

    def _fit(self, y: Floats, x: Floats) -> tuple[Floats, Floats]:
        # The intercept only matters to R², and looking for it costs a decomposition.
        model = self.model(y, x, hasconst=True, **self.options)
        if self.model is OLS:
            result = model.fit(cov_type=self.cov_type)
            return result.params, result.cov_params()
        with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            warnings.simplefilter("ignore", ModelWarning)
            start = self._start_for_counts(y, x) if self.model in COUNTS else None
            result = model.fit(start, disp=False, maxiter=100, cov_type=self.cov_type)
            separated = self.binary and np.abs(result.predict() - y).max() < 1e-6
            converged = result.converged if self.model is GLM else result.mle_retvals["converged"]
            if converged and not separated and result.normalized_cov_params is not None:
                return result.params, result.cov_params()
        advice = "If some term predicts the outcome perfectly, merge rare levels or drop it."
        if self.model is NegativeBinomial:
            advice += " If the count is not overdispersed, use sm.Poisson."
        raise ValueError(f"The {self.name} fit has no finite answer in a completed table. {advice}")
