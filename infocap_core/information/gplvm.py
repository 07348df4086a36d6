"""Bayesian GP-LVM with automatic relevance determination (Modig 2016, sections 4.2.3 and 5.3)."""

import threading

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.extras import needs_extra
from infocap_core.information.pca import enough, principal_axes, standardised

# These bound the fit's time, however long the recordings are.
_FITTED_FRAMES = 240
_INDUCING_POINTS = 30
_LATENT_DIMENSIONS = 12
_FIXED_NOISE_STEPS = 50
_STEPS = 150
_START_NOISE = 0.01
_RIDGE = 1e-3
# GPy's caches are global.
_ONE_FIT_AT_A_TIME = threading.Lock()


def latent_paths(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Both sides in one model's latent space, on the dimensions that hold 90% of its relevance.

    A model for each side would have axes that need not correspond.
    """
    with needs_extra("gplvm"):
        import GPy  # noqa: F401  Before the limit, which reaches only libraries already loaded.
        from threadpoolctl import threadpool_limits

    sides = standardised(a), standardised(b)
    poses = np.vstack([_spread(side, _FITTED_FRAMES // 2) for side in sides])
    # The optimiser magnifies rounding, which the order of the sides or of threads would change.
    poses = poses[np.argsort(poses.sum(axis=1))]
    with _ONE_FIT_AT_A_TIME, threadpool_limits(1):
        latents = _relevant_latents(poses)
    return _placed(sides[0], poses, latents), _placed(sides[1], poses, latents)


def _relevant_latents(poses: FloatArray) -> FloatArray:
    import GPy

    variances, components = principal_axes(poses.T @ poses)
    rank = min(int((variances > 1e-9 * variances[0]).sum()), _LATENT_DIMENSIONS)
    start = standardised(poses @ components[:, :rank])
    inducing = np.random.default_rng(0).permutation(start)[:_INDUCING_POINTS]
    lengthscales = 2 * np.sqrt(variances[0] / variances[:rank])
    try:
        with np.errstate(all="ignore"):  # A trial step may overflow, and is then taken back.
            model = GPy.models.BayesianGPLVM(
                poses,
                rank,
                X=start,
                X_variance=np.full_like(start, 0.1),
                Z=inducing,
                kernel=GPy.kern.RBF(rank, lengthscale=lengthscales, ARD=True),
                likelihood=GPy.likelihoods.Gaussian(variance=_START_NOISE),
            )
            # Left free at once, the noise would explain everything.
            model.likelihood.variance.fix()
            model.optimize("lbfgsb", max_iters=_FIXED_NOISE_STEPS)
            model.likelihood.variance.unfix()
            model.optimize("lbfgsb", max_iters=_STEPS)
    except np.linalg.LinAlgError:
        raise InfocapError("no_fit", "GP-LVM finds no model of this pair. Use 'pca'.") from None
    latents = np.array(model.X.mean / model.kern.lengthscale)
    order = np.argsort(-latents.var(axis=0))
    return latents[:, order[: enough(latents.var(axis=0)[order])]]


def _placed(frames: FloatArray, poses: FloatArray, latents: FloatArray) -> FloatArray:
    """Every frame's latent place, by Gaussian process regression on the fitted poses.

    The map must be smooth: the jitter of a search for each frame would drown the residuals.
    """
    norms = (poses**2).sum(axis=1)

    def covariance(rows: FloatArray) -> FloatArray:
        products = rows @ poses.T
        distances = (rows**2).sum(axis=1)[:, None] + norms - 2 * products
        return np.asarray(products / norms.mean() + np.exp(-distances / (4 * norms.mean())))

    weights = np.linalg.solve(covariance(poses) + _RIDGE * np.eye(len(poses)), latents)
    return np.vstack([covariance(rows) @ weights for rows in np.array_split(frames, 8)])


def _spread(frames: FloatArray, most: int) -> FloatArray:
    return frames[:: -(-len(frames) // most)]
