"""One linear SVM for each speaker, on a kernel that all of them share."""

import numpy as np
lazy from scipy.optimize import nnls

from celebvoices.base.arrays import Floats

RIDGE = 1e-4


def svm_weights(kernel: Floats, positive: int) -> Floats:
    """The maximum-margin plane between one point and all the others, as weights on the points.

    Supervectors are always separable, and the bias is lost in Z-norm. The plane's normal runs from the
    nearest point of the others' convex hull, which non-negative least squares finds exactly.
    """
    others = np.delete(np.arange(len(kernel)), positive)
    kernel = kernel.astype(np.float64)
    toward = kernel[others, positive]
    gram = kernel[np.ix_(others, others)] - toward - toward[:, None] + kernel[positive, positive]
    root = np.linalg.cholesky(gram + RIDGE * np.eye(len(others)))
    shares, _ = nnls(root.T, np.linalg.solve(root, np.ones(len(others))))
    return np.insert(-shares, positive, shares.sum()).astype(np.float32)
