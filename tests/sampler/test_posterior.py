"""The chains against posteriors that are known exactly."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import imputelab as il
from imputelab.sampler.numerics.slicing import slice_draw


def test_a_compatible_normal_draw_follows_its_exact_posterior(rng):
    """One hole's posterior is the product of two predictive t densities, of x and of y given x."""
    x = rng.normal(size=9)
    y = x + rng.normal(size=9)
    data = pd.DataFrame({"x": [*x, np.nan], "y": [*y, 3.0]})
    draws = il.impute(data, 4000, "y ~ x", method="normal", iterations=30, seed=1).draws["x"][:, 0]

    grid = np.linspace(-30, 30, 20_001)
    line = sm.OLS(y, sm.add_constant(x)).fit().get_prediction(sm.add_constant(grid))
    density = stats.t.pdf(grid, 8, x.mean(), x.std(ddof=1) * (1 + 1 / 9) ** 0.5)
    density *= stats.t.pdf(3.0, 7, line.predicted_mean, line.se_obs)
    exact = density.cumsum() / density.sum()
    assert stats.kstest(draws, lambda v: np.interp(v, grid, exact)).pvalue > 0.001


@pytest.mark.parametrize("method", [None, "normal"])
def test_compatible_draws_carry_the_parameters_uncertainty(method, rng):
    """With y complete and both normal, x's holes can be drawn directly, from x regressed on y.

    With the parameters held at their estimates, these spreads would be far smaller.
    """
    x = rng.normal(size=1000)
    y, hidden, m = 0.3 * x + rng.normal(size=1000), rng.random(1000) < 0.6, 1200
    data = pd.DataFrame({"x": np.where(hidden, np.nan, x), "y": y})
    ours = il.impute(data, m, "y ~ x", method=method, iterations=25, seed=1).draws["x"]

    fit = sm.OLS(x[~hidden], sm.add_constant(y[~hidden])).fit()
    sigma = np.sqrt(fit.ssr / rng.chisquare(fit.df_resid, (10 * m, 1)))
    lines = fit.params + sigma * rng.multivariate_normal([0, 0], fit.normalized_cov_params, 10 * m)
    exact = lines @ sm.add_constant(y[hidden]).T + sigma * rng.normal(size=(10 * m, hidden.sum()))

    def summaries(draws):
        """What x's own model governs, and what the outcome's does: the slope and correlation."""
        product = (draws - draws.mean(axis=1, keepdims=True)) @ y[hidden]
        spread = draws.std(axis=1)
        return np.array([draws.mean(axis=1), spread, product / spread**2, product / spread])

    found, expected = summaries(ours), summaries(exact)
    assert (abs(found.mean(axis=1) - expected.mean(axis=1)) < 0.3 * expected.std(axis=1)).all()
    np.testing.assert_allclose(found.std(axis=1), expected.std(axis=1), rtol=0.09)


def test_the_slice_sampler_keeps_its_target_and_finds_a_far_one(rng):
    """A standard normal prior times a normal likelihood is normal."""
    values = np.zeros(4000)
    for _ in range(12):
        values = slice_draw(lambda v, _: stats.norm.logpdf(5, v, 0.2), values, rng)
    assert stats.kstest(values, stats.norm(5 * 25 / 26, 26**-0.5).cdf).pvalue > 0.001


def test_multinomial_draws_follow_the_maximum_likelihood_fit(rng):
    x = sm.add_constant(rng.normal(size=(3000, 2)))
    scores = x @ np.array([[0, 0.3, -0.5], [0, 1, 0.2], [0, -0.4, 0.8]])
    codes, hidden = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1), x[:, 1] > 0.5
    data = pd.DataFrame(x[:, 1:]).assign(
        g=pd.Categorical.from_codes(np.where(hidden, -1, codes), list("abc"))
    )
    shares = (il.impute(data, 600, seed=1).draws["g"] == 1).mean(axis=1)

    fit = sm.MNLogit(codes[~hidden], x[~hidden]).fit(disp=False)
    drawn = rng.multivariate_normal(fit.params.ravel("F"), fit.cov_params(), 3000)
    chances = np.array([fit.model.predict(b.reshape(2, 3).T, x[hidden])[:, 1] for b in drawn])
    expected = (rng.random(chances.shape) < chances).mean(axis=1)
    assert shares.mean() == pytest.approx(expected.mean(), abs=0.01)
    assert shares.std() == pytest.approx(expected.std(), rel=0.15)
