"""From a product to its launches: the kernel, and copies of whatever it cannot use in place."""

from dataclasses import replace

from gpuedu.cuda.kernel import Plan
from gpuedu.cuda.runtime import Unavailable
from gpuedu.hardware import GPU
from gpuedu.ops.gemm.best import Choice, ranked
from gpuedu.ops.gemm.draft import Draft
from gpuedu.ops.gemm.ladder import find_rung
from gpuedu.ops.gemm.matrices import Matrix, Product, result_type
from gpuedu.ops.gemm.rungs.rung import Rung


def plan(gpu: GPU, kernel: str | Rung, product: Product) -> Plan:
    """What `gemm` launches on this GPU. `kernel` is "best", a rung's name or a rung."""
    draft, (m, n, k), dtype = Draft(gpu), product.shape, product.a.dtype
    rung = None if kernel == "best" else named(gpu, kernel, dtype)
    if rung and (obstacle := rung.obstacle(gpu, dtype)):
        raise Unavailable(f"{obstacle} kernel_names(dtype) lists the kernels that it can run.")
    if not (m and n and product.batch):
        return draft.plan()
    if not k:  # a sum of no terms
        draft.copy(replace(product.c, columns=0), product.c, product.batch)
        return draft.plan()
    product = _simplest(product)
    if rung:
        _add(draft, rung, product, None)
    else:
        choice = ranked(gpu, product)
        _add(draft, choice.rung, product, choice)
    return draft.plan()


def named(gpu: GPU, kernel: str | Rung, dtype: str) -> Rung:
    return kernel if isinstance(kernel, Rung) else find_rung(kernel, dtype).fitted(gpu)


def _simplest(product: Product) -> Product:
    """With C lying by rows if it can, and a batch that shares one B as a single tall product."""
    if not product.c.by_rows and product.c.T.by_rows:
        product = product.T
    a, c = (_stacked(matrix, product.batch) for matrix in (product.a, product.c))
    return replace(product, a=a, c=c, batch=1) if a and c and not product.b.next else product


def _stacked(matrix: Matrix, batch: int) -> Matrix | None:
    down = matrix.next if matrix.rows == 1 and batch > 1 else matrix.down
    tall = replace(matrix, rows=matrix.rows * batch, down=down, next=0)
    return tall if matrix.next == matrix.rows * down and tall.by_rows else None


def _add(draft: Draft, rung: Rung, product: Product, choice: Choice | None) -> None:
    storage, batch = rung.storage(product.a.dtype), product.batch

    def readable(matrix: Matrix, role: str) -> Matrix:
        if matrix.dtype == storage and rung.reads(matrix, role):
            return matrix
        return rung.copied(draft, matrix, role, storage, batch)

    def multiply(product: Product) -> None:
        if choice and choice.cut and choice.strip:  # its two kernels read and write alike
            product, strip = choice.cut.parts(product)
            choice.strip.rung.add_launches(draft, strip)
        rung.add_launches(draft, product)

    product = replace(product, a=readable(product.a, "A"), b=readable(product.b, "B"))
    if product.c.dtype == result_type(storage) and rung.writes(product):
        multiply(product)
        return
    # Scaling comes before rounding where it can, or a sum might overflow on the way.
    c = draft.matrix(result_type(storage), *product.shape[:2], batch, rung.alignment)
    padded = replace(c, columns=c.down)  # the ends of its rows are ours to overwrite
    early = product.scale if rung.writes(replace(product, c=padded)) else 1.0
    multiply(replace(product, c=c, scale=early))
    draft.copy(c, product.c, batch, product.scale if early == 1 else 1.0)
