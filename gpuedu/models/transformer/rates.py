"""How fast PyTorch's kernels run under a CUDA graph.

benchmarks/model_fit.py fitted these to layers of invented models on an H100. Each is a time, a
share of a peak or a count of one SM's clocks, so that it scales to other GPUs.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rates:
    # Hopper's 16-bit products, beside the advisor's.
    product_start: float = 3.12  # µs
    cold: float = 1.06  # times as long, where the weights must come from DRAM
    short_cold: float = 0.0391  # plus this in a short product, whose last blocks leave DRAM idle
    busy: float = 0.963  # times as long, where arithmetic binds
    ridge: float = 0.119  # less where the two are level, and overlap better than the advisor thinks
    throttled: float = 0.119  # more, for a product long enough to meet the power limit
    burst: float = 169  # µs, by which it has met half of that

    # Elementwise kernels. Whole tensors stream, but slices are loaded one value at a time.
    stream_start: float = 1.62  # µs
    slice_start: float = 2.69  # µs
    slice_clocks: float = 0.711  # for each value
    rotary_clocks: float = 0.79  # its slices have more dimensions to index

    # A norm gives each row a block, however long or short it is.
    norm_start: float = 1.76  # µs
    norm_share: float = 0.825  # of DRAM's bandwidth
    row_clocks: float = 130  # RMSNorm's, for each row
    column_clocks: float = 2.25  # for one block to go along its row
    layer_norm: float = 1.9  # times as long as RMSNorm, to go along a row
    centred_clocks: float = 698  # LayerNorm's, for each row

    # Attention in prefill.
    attention_start: float = 3.41  # µs
    attention_share: float = 0.822  # of a large product's speed, with heads of 128 values or more
    softmax: float = 88.7  # for one score, as the head size whose two products would take as long
    tile_keys: float = 144  # a tile's start and finish, as the keys that would take as long
    tail: float = 0.435  # of the longest tile, for which most SMs are idle at the end

    # And in a decode step.
    decode_start: float = 4.36  # µs, and more in proportion for heads of over 128 values
    split_start: float = 2.48  # µs more, to join the parts of a cache that several SMs have read
    cache_share: float = 0.904  # of DRAM's bandwidth
    cache_keys: float = 11.8  # a block's start and finish, as the keys that would take as long
    key_clocks: float = 11.5  # for a block to take one key, if it never waits for DRAM
    wide_key_clocks: float = 49.7  # with heads of over 128 values

    # All the experts' products, in one launch.
    experts_start: float = 12.6  # µs
    experts_bandwidth: float = 0.792  # share of DRAM's
    experts_share: float = 0.972  # of a large product's speed
    experts_depth: float = 173  # a tile's start and finish, as the K that would take as long
    experts_uneven: float = 0.211  # of the weights are read twice, if half need one more tile
    experts_overlap: float = 3.82  # 1 would be no overlap of reading and multiplying

    # Sending each token to its experts, and mixing their answers.
    routing_start: float = 28  # µs, for a dozen small kernels
    sorting: float = 4.83  # µs, for each doubling of the choices to sort
    moving_clocks: float = 1.53  # for each value that goes to an expert
    mixing_clocks: float = 2.12  # and each value of the result
