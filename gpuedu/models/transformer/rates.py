"""How fast PyTorch's kernels run under a CUDA graph.

benchmarks/model_fit.py fitted these to layers of invented models on an H100. Each is a time, a
share of a peak or a count of one SM's clocks, so that it scales to other GPUs.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rates:
    # Hopper's 16-bit products, beside the advisor's.
    product_start: float = 3.1  # µs
    cold: float = 1.04  # times as long, where the weights must come from DRAM
    short_cold: float = 0.0826  # plus this in a short product, whose last blocks leave DRAM idle
    busy: float = 0.916  # times as long, where arithmetic binds
    ridge: float = 0.117  # less where the two are level, and overlap better than the advisor thinks
    throttled: float = 0.17  # more, for a product long enough to meet the power limit
    burst: float = 165  # µs, by which it has met half of that

    # Elementwise kernels. Whole tensors stream, but slices are loaded one value at a time.
    stream_start: float = 1.59  # µs
    slice_start: float = 2.62  # µs
    slice_clocks: float = 0.722  # for each value
    rotary_clocks: float = 0.805  # its slices have more dimensions to index

    # A norm gives each row a block, however long or short it is.
    norm_start: float = 1.69  # µs
    norm_share: float = 0.837  # of DRAM's bandwidth
    row_clocks: float = 129  # RMSNorm's, for each row
    column_clocks: float = 2.31  # for one block to go along its row
    layer_norm: float = 1.72  # times as long as RMSNorm, to go along a row
    centred_clocks: float = 919  # LayerNorm's, for each row

    # Attention in prefill.
    attention_start: float = 3.4  # µs
    attention_share: float = 0.838  # of a large product's speed, with heads of 128 values or more
    softmax: float = 112  # for one score, as the head size whose two products would take as long
    tile_keys: float = 136  # a tile's start and finish, as the keys that would take as long
    tail: float = 0.474  # of the longest tile, for which most SMs are idle at the end

    # And in a decode step.
    decode_start: float = 5.56  # µs, and more in proportion for heads of over 128 values
    split_start: float = 1.81  # µs more, to join the parts of a cache that several SMs have read
    cache_share: float = 0.9  # of DRAM's bandwidth
    cache_keys: float = 12.9  # a block's start and finish, as the keys that would take as long
    wide_cache_share: float = 0.833  # with heads of over 128 values

    # All the experts' products, in one launch.
    experts_start: float = 12.9  # µs
    experts_bandwidth: float = 0.814  # share of DRAM's
    experts_share: float = 0.982  # of a large product's speed
    experts_depth: float = 151  # a tile's start and finish, as the K that would take as long
    experts_overlap: float = 2.84  # 1 would be no overlap of reading and multiplying

    # Sending each token to its experts, and mixing their answers.
    routing_start: float = 27.2  # µs, for a dozen small kernels
    sorting: float = 7.36  # µs, for each doubling of the choices to sort
    moving_clocks: float = 1.49  # for each value that goes to an expert
    mixing_clocks: float = 2.09  # and each value of the result
