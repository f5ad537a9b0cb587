"""Adding up the sparse counts of many shards."""

from collections.abc import Iterable

from scipy.sparse import csr_array


def summed(matrices: Iterable[csr_array]) -> csr_array:
    """Only sums of like size are added, so the large total is not copied for every shard."""
    partial_sums: list[csr_array] = []
    for counts in matrices:
        while partial_sums and partial_sums[-1].nnz < 2 * counts.nnz:
            counts = counts + partial_sums.pop()
        partial_sums.append(counts)
    total = partial_sums.pop()
    while partial_sums:
        total = total + partial_sums.pop()
    return total
