import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu.lab import check, checking
from gpuedu.lab.checking import WrongResult


def operands(m, n, k, dtype):
    rng = np.random.default_rng(m * n * k)
    return rng.normal(size=(m, k)).astype(dtype), rng.normal(size=(k, n)).astype(dtype)


def in_order(a, b):
    """Summed one term at a time, as the naive kernel does: the least accurate honest way."""
    wide = np.promote_types(a.dtype, np.float32)
    return np.cumsum(a[:, :, None].astype(wide) * b.astype(wide), axis=1)[:, -1].astype(a.dtype)


@given(st.integers(1, 20), st.integers(1, 20), st.integers(1, 3000), st.sampled_from("efd"))
def test_rounding_passes(m, n, k, dtype):
    a, b = operands(m, n, k, dtype)
    assert check(in_order(a, b), a, b) < 0.01
    assert check(in_order(abs(a), abs(b)), abs(a), abs(b)) < 0.01


@pytest.mark.parametrize("dtype", "efd")
def test_one_dropped_term_in_4096_fails(dtype):
    a, b = operands(16, 16, 4096, dtype)
    with pytest.raises(WrongResult):
        check(in_order(a[:, :-1], b[:-1]), a, b)


def test_half_precision_does_not_pass_for_single():
    a, b = operands(16, 16, 1024, "f")
    with pytest.raises(WrongResult):
        check(in_order(a.astype("e").astype("f"), b), a, b)


@pytest.mark.parametrize("poison", [np.nan, np.inf, 1e3])
def test_the_first_wrong_element_is_named(poison, monkeypatch):
    monkeypatch.setattr(checking, "ELEMENTS_AT_ONCE", 30)
    a, b = operands(20, 10, 5, "f")
    c = a @ b
    c[13, 4] = c[19, 0] = poison
    with pytest.raises(WrongResult, match=r"2 of 200 elements .* C\[13, 4\]"):
        check(c, a, b)


def test_arguments_in_the_wrong_order():
    a, b = operands(2, 3, 4, "f")
    with pytest.raises(ValueError, match=r"check\(c, a, b\)"):
        check(a, b, a @ b)
