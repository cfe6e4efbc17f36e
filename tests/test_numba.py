"""The undocumented parts of numba that `kernels` relies on. Run these first when raising its version cap."""

import numba
import numpy as np

from mvsr import loops
from mvsr.kernels.caching import stored
from mvsr.kernels.jit import kernel, linked
from mvsr.operators import Op


def test_the_option_nrt_still_turns_reference_counting_off():
    def first_row(table):
        return table[0][0] + table[1][0]

    plain, ours = numba.njit(first_row), kernel(first_row)
    assert plain(np.ones((2, 2))) == ours(np.ones((2, 2))) == 2
    counted = [each.overloads[each.signatures[0]].target_context.enable_nrt for each in (plain, ours.compiled)]
    assert counted == [True, False], "numba no longer honours _nrt; see kernels/jit"


def test_a_callee_is_still_translated_once_and_never_made_into_machine_code():
    @kernel
    def double(number):
        return 2 * number

    @kernel
    def caller(small):
        return double(3) + double(small[0]) + double(Op.PARAM)

    assert caller(np.ones(1, np.int8)) == 2 * (4 + Op.PARAM)
    part = double.part((numba.int64,))
    assert double.part.cache_info().currsize == 1, "numba no longer widens arguments; see kernels/assembling"
    assert not part.library.get_pointer_to_function(part.fndesc.mangled_name), "numba now finishes parts"


def test_an_external_function_is_still_called_by_name():
    @linked(numba.float64(numba.float64))
    def halve(number):
        return number / 2

    caller = kernel(lambda number: halve(number))
    assert caller(5.0) == 2.5
    assert f"@{__name__}.halve(" in caller.compiled.inspect_llvm(caller.compiled.signatures[0]), (
        "numba no longer links an ExternalFunction by name; see kernels/jit"
    )


def test_a_dispatcher_still_asks_our_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    first, second = (stored(kernel(loops.mix).compiled, loops.mix) for _ in range(2))
    assert first(np.uint64(1), np.uint64(2)) == second(np.uint64(1), np.uint64(2))
    assert second.stats.cache_hits and not first.stats.cache_hits, "numba no longer uses _cache; see kernels/caching"
