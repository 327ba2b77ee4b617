"""The operations of one pass through a model, as `lab/transformer.py` has them in PyTorch."""

from collections.abc import Iterator
from dataclasses import dataclass

from gpuedu.models.transformer.costs import Cost, Costs
from gpuedu.models.transformer.shape import Transformer
from gpuedu.models.wording import count, scaled


@dataclass(frozen=True)
class Operation:
    name: str
    calls: int
    seconds: float  # for all the calls, as are the next two
    flops: float
    bytes: float
    bound: str  # "compute", "memory", or "launch" if starting it takes most of its time
    detail: str  # of one call
    in_layer: bool = True


@dataclass(frozen=True)
class Walk:
    """Each of `batch` sequences takes `new` tokens, and then has `context`."""

    costs: Costs
    model: Transformer
    weights: str  # the type of the layers' large matrices
    batch: int
    new: int
    context: int

    @property
    def tokens(self) -> int:
        return self.batch * self.new

    def operations(self) -> tuple[Operation, ...]:
        model, costs, values = self.model, self.costs, self.tokens * self.model.hidden
        # A learned table of positions is a second look-up, and an add.
        passes = (2,) if model.rotary else (2, 2, 3)
        look_up = costs.elementwise(values, *passes)
        # Only the last token of each sequence is asked what comes next.
        last = self.batch, model.vocabulary, model.hidden
        output = self._norm(self.batch) + costs.product(*last, costs.dtype)
        rows = [
            self._row("Embedding", 1, look_up, in_layer=False),
            self._row("Norm", model.layers * model.norms, self._norm(self.tokens)),
            *self._attention(),
            *self._mlp("MLP", model.dense_layers, model.mlp_width),
            *self._experts(),
            self._row("Residual add", 2 * model.layers, costs.elementwise(values, 3)),
            self._row("Output layer", 1, output, "{}×{}×{}".format(*last), in_layer=False),
        ]
        return tuple(row for row in rows if row.calls)

    def _attention(self) -> Iterator[Operation]:
        model, layers, size = self.model, self.model.layers, self.model.head_size
        turned = model.heads + model.kv_heads  # the queries and the keys lie side by side
        yield self._product("QKV", layers, model.qkv_width, model.hidden)
        if model.qk_norm:
            copy_and_scale = self._slices(self.tokens, turned * size, 2, 2)
            norm = self.costs.norm(self.tokens * turned, size)
            yield self._row("QK norm", layers, norm + copy_and_scale)
        if model.rotary:
            turn = self.costs.sliced(self.tokens * turned * size, 2, 2, 3, rotary=True)
            yield self._row("Rotary", layers, turn)
        write = self.costs.sliced(self.tokens * 2 * model.kv_heads * size, 2)
        yield self._row("Cache write", layers, write)
        for span, calls in model.spans(self.context).items():
            cost = self.costs.attention(
                self.batch, model.heads, model.kv_heads, size, self.new, span
            )
            name = "Attention" if span == self.context else "Window attention"
            yield self._row(name, calls, cost, f"over {count(span, 'token')}")
        yield self._product("Attention out", layers, model.hidden, model.heads * size)

    def _mlp(self, name: str, calls: int, width: int) -> Iterator[Operation]:
        if not calls or not width:
            return
        hidden = self.model.hidden
        yield self._product(f"{name} up", calls, width * (1 + self.model.gated), hidden)
        yield self._row(f"{name} activation", calls, self._activation(self.tokens, width))
        yield self._product(f"{name} down", calls, hidden, width)

    def _experts(self) -> Iterator[Operation]:
        experts, hidden, costs = self.model.experts, self.model.hidden, self.costs
        if not (calls := experts.layers):
            return
        busy, choices = experts.busy(self.tokens), self.tokens * experts.chosen

        def products(name: str, n: int, k: int) -> Operation:
            cost = costs.experts(busy, choices / busy, n, k, self.weights)
            shape = f"{round(busy)} of {round(choices / busy)}×{n}×{k}"
            return self._row(name, calls, cost, shape, self.weights)

        router = costs.product(self.tokens, experts.count, hidden, costs.dtype)
        routing = router + costs.routing(self.tokens, experts.chosen, hidden)
        yield self._row("Routing", calls, routing, f"to {count(round(busy), 'expert')}")
        yield products("Experts up", 2 * experts.width, hidden)
        yield self._row("Experts activation", calls, self._activation(choices, experts.width))
        yield products("Experts down", hidden, experts.width)
        yield from self._mlp("Shared", calls, experts.shared_width or 0)

    def _activation(self, rows: int, width: int) -> Cost:
        """A gate and an up projection are two halves of one result."""
        if self.model.gated:
            return self._slices(rows, width, 2, 3)
        return self.costs.elementwise(rows * width, 2)

    def _slices(self, rows: int, width: int, *passes: int) -> Cost:
        """Part of a single row has no gaps, so it streams like a whole tensor."""
        return (self.costs.sliced if rows > 1 else self.costs.elementwise)(rows * width, *passes)

    def _norm(self, rows: int) -> Cost:
        return self.costs.norm(rows, self.model.hidden, centred="norm" in self.model.biases)

    def _product(self, name: str, calls: int, n: int, k: int) -> Operation:
        cost = self.costs.product(self.tokens, n, k, self.weights)
        return self._row(name, calls, cost, f"{self.tokens}×{n}×{k}", self.weights)

    def _row(
        self,
        name: str,
        calls: int,
        cost: Cost,
        detail: str = "",
        dtype: str = "",
        in_layer: bool = True,
    ) -> Operation:
        roof = self.costs.bound(cost.flops, cost.bytes, dtype or self.costs.dtype)
        bound = "launch" if cost.start > cost.seconds / 2 else roof
        totals = calls * cost.seconds, calls * cost.flops, calls * cost.bytes
        detail = detail or f"moves {scaled(cost.bytes, 'B')}"
        return Operation(name, calls, *totals, bound, detail, in_layer)
