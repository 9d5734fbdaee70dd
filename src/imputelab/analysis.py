"""The analysis: one description of it, which the draws and the fit both read."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import patsy
from statsmodels.regression.linear_model import OLS
lazy from statsmodels.discrete.discrete_model import Logit, NegativeBinomial, Poisson, Probit
lazy from statsmodels.genmod import families
lazy from statsmodels.genmod.generalized_linear_model import GLM

from .arrays import Floats
from .refusals import not_built
from .table.formula import R_FUNCTIONS, Formula
from .table.misread import listed
from .table.terms import column_name

COV_TYPES = ("nonrobust", "HC0", "HC1", "HC2", "HC3")
# For each statsmodels class, the arguments that the draws can follow.
ARGUMENTS = frozendict(
    OLS=(),
    Logit=("offset",),
    Probit=("offset",),
    Poisson=("offset", "exposure"),
    NegativeBinomial=("offset", "exposure", "loglike_method"),
    GLM=("offset", "exposure", "family"),
)
HARMLESS_ARGUMENTS = ("missing", "check_rank")


@dataclass(frozen=True, eq=False)
class Analysis:
    """A formula, a statsmodels class with its arguments, and the kind of standard error.

    Every model is also a generalised linear model, and `family` is statsmodels' account of that.
    `offset` is what each row adds to its linear predictor, with the log of any exposure.
    """

    formula: Formula
    model: Any
    options: Mapping[str, Any]
    cov_type: str
    family: Any
    offset: Floats | None

    @property
    def is_binary(self) -> bool:
        return isinstance(self.family, families.Binomial)

    @property
    def is_count(self) -> bool:
        return isinstance(self.family, families.Poisson | families.NegativeBinomial)

    @property
    def never_negative(self) -> bool:
        return not isinstance(self.family, families.Gaussian)

    @property
    def name(self) -> str:
        """The model, as a result's notes give it."""
        if "family" not in self.options:
            return self.model.__name__
        return f"GLM ({type(self.family).__name__}, {type(self.family.link).__name__} link)"

    @property
    def arguments(self) -> str:
        """What follows the formula and the data in a call of `il.fit` for this analysis."""
        model = f"sm.{self.model.__name__}"
        options = [f"{key}={_as_code(key, value)}" for key, value in self.options.items()]
        if options:
            model = f"partial({model}, {', '.join(options)})"
        text = "" if self.model is OLS else f", model={model}"
        if self.cov_type != "nonrobust":
            text += f", cov_type={self.cov_type!r}"
        return text


def read_analysis(formula: Formula, model: Any, rows: int, cov_type: str = "nonrobust") -> Analysis:
    """Check the arguments of `il.fit` that describe the analysis of a table with these rows."""
    options = frozendict(model.keywords) if isinstance(model, partial) else frozendict()
    model = model.func if isinstance(model, partial) else model
    model = getattr(model, "__self__", model)  # smf.ols is a method of OLS
    if model is not OLS and model not in (GLM, Logit, Probit, Poisson, NegativeBinomial):
        name = getattr(model, "__name__", repr(model))
        advice = "Use sm.OLS, Logit, Probit, Poisson, NegativeBinomial or GLM."
        raise not_built(f"model={name}", advice)
    for key in options:
        if key not in (*ARGUMENTS[model.__name__], *HARMLESS_ARGUMENTS):
            what = f"{key}= in sm.{model.__name__}, which the draws could not follow"
            raise not_built(what, "Leave it out.")
    if cov_type not in COV_TYPES:
        raise not_built(f"cov_type={cov_type!r}", f"Use one of {listed(COV_TYPES)}.")
    if model is not OLS and cov_type != "nonrobust":
        cov_type = "HC0"  # statsmodels computes this, whichever of the four is asked for
    family = _family(model, options)
    analysis = Analysis(formula, model, options, cov_type, family, _offset(options, rows))
    if formula.offsets and not formula.knows("offset"):
        raise ValueError(_advice_on_offset(analysis))
    return analysis


def _advice_on_offset(analysis: Analysis) -> str:
    """The call that does what R's offset() does in a formula."""
    formula = analysis.formula
    in_table = _InTable(formula.columns)
    offset = " + ".join(ast.unparse(in_table.visit(tree)) for tree in formula.offsets.values())
    terms = [t for t in formula.parsed.rhs_termlist if not formula.offsets.keys() & set(t.factors)]
    rest = patsy.ModelDesc(formula.parsed.lhs_termlist, terms).describe()
    model = GLM if analysis.model is OLS else analysis.model  # OLS takes no offset
    advised = replace(analysis, model=model, options={**analysis.options, "offset": _Code(offset)})
    return (
        "An offset belongs to the model, not the formula. With partial from functools, run "
        f"`il.fit({rest!r}, data{advised.arguments})`."
    )


class _Code(str):
    """Text that is shown as it is, with no quotation marks."""

    __repr__ = str.__str__


class _InTable(ast.NodeTransformer):
    """Rewrites offset(log(t)) as np.log(data['t'])."""

    def __init__(self, columns: set[str]) -> None:
        self.columns = columns

    def visit(self, node: ast.AST) -> ast.AST:
        name = column_name(node)
        if name in self.columns:
            return ast.Name(f"data[{name!r}]")
        if name in R_FUNCTIONS:
            return ast.Name(R_FUNCTIONS[name])
        match node:
            case ast.Call(ast.Name("offset"), [inside]):
                return self.visit(inside)
        return self.generic_visit(node)


def _family(model: Any, options: Mapping[str, Any]) -> Any:
    match model.__name__:
        case "Logit":
            return families.Binomial()
        case "Probit":
            return families.Binomial(families.links.Probit())
        case "Poisson":
            return families.Poisson()
        case "NegativeBinomial":
            return families.NegativeBinomial(alpha=1.0)  # the draws and the fit estimate their own
    return options.get("family") or families.Gaussian()


def _offset(options: Mapping[str, Any], rows: int) -> Floats | None:
    parts = []
    for key in ("offset", "exposure"):
        if options.get(key) is None:
            continue
        values = np.asarray(options[key], float)
        if values.shape != (rows,):
            raise ValueError(f"{key}= needs one number for each of the {rows:,} rows of data.")
        if bad := np.count_nonzero(~np.isfinite(values)):
            raise ValueError(
                f"{key}= is missing or infinite in {bad} rows, and it cannot be imputed. Drop "
                "those rows, or make its column a term of the formula."
            )
        if key == "exposure" and (values <= 0).any():
            raise ValueError("exposure= must be above zero. Drop the rows that have none.")
        parts.append(np.log(values) if key == "exposure" else values)
    return np.sum(parts, axis=0) if parts else None


def _as_code(key: str, value: Any) -> str:
    """An argument of the model as the caller might have written it."""
    if key == "family" and value is not None:
        link = f"sm.families.links.{type(value.link).__name__}()"
        shape = [f", {p}={vars(value)[p]!r}" for p in ("alpha", "var_power") if p in vars(value)]
        return f"sm.families.{type(value).__name__}({link}{''.join(shape)})"
    if np.ndim(value):
        label = getattr(value, "name", None)
        return key if label is None or key == "offset" else f"data[{label!r}]"
    return repr(value)
