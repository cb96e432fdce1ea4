"""A numba pipeline that puts the operators of `wide` in place of numba's own."""

import operator
from functools import cache
from typing import Any

import numba
from numba.core import compiler, compiler_machinery, ir, ir_utils, postproc, untyped_passes

from subgoal.jit import wide


def jitted(function: Any) -> Any:
    """Callable only from other compiled code, since a wide int has no form outside it."""
    return numba.njit(
        function,
        pipeline_class=_Compiler,
        boundscheck=True,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )


_binary = cache(wide.binary)


@cache
def _contains() -> Any:
    def contains(items: Any, wanted: Any) -> bool:
        for item in items:  # noqa: SIM110  (numba compiles no generator expression)
            if item == wanted:
                return True
        return False

    return jitted(contains)


class _Block:
    """Rewrites the statements of one basic block."""

    def __init__(self, block: Any) -> None:
        self.body: list[Any] = []
        self._scope = block.scope
        for statement in block.body:
            self._place = statement.loc
            if isinstance(statement, ir.Assign):
                statement.value = self._value(statement.value)
            elif isinstance(statement, ir.SetItem):
                statement.index = self._named(self._call(wide.as_index, statement.index))
            self.body.append(statement)

    def _named(self, value: Any) -> Any:
        variable = self._scope.redefine("$wide", self._place)
        self.body.append(ir.Assign(value, variable, self._place))
        return variable

    def _constant(self, value: Any) -> Any:
        return self._named(ir.Const(value, self._place))

    def _call(self, function: Any, *arguments: Any) -> Any:
        callee = self._named(ir.Global("wide", function, self._place))
        return ir.Expr.call(callee, arguments, (), self._place)

    def _value(self, value: Any) -> Any:
        if isinstance(value, (ir.Const, ir.Global, ir.FreeVar)):
            return self._large_int(value.value) if _is_large(value.value) else value
        match getattr(value, "op", None):
            case "binop" if value.fn is operator.contains:
                return self._call(_contains(), value.lhs, value.rhs)
            case "binop" if value.fn not in (operator.is_, operator.is_not):
                return self._call(_binary(value.fn, value.fn), value.lhs, value.rhs)
            case "inplace_binop":
                return self._call(_binary(value.immutable_fn, value.fn), value.lhs, value.rhs)
            case "unary" if value.fn is operator.neg:
                return self._call(
                    _binary(operator.mul, operator.mul), value.value, self._constant(-1)
                )
            case "unary" if value.fn is operator.invert:
                return self._call(
                    _binary(operator.xor, operator.xor), value.value, self._constant(-1)
                )
            case "getitem":
                value.index = self._named(self._call(wide.as_index, value.index))
            case "build_tuple" | "build_list":
                value.items = [self._named(self._call(wide.widened, item)) for item in value.items]
        return value

    def _large_int(self, number: int) -> Any:
        high, low = divmod(number, 2**64)
        return self._call(
            wide.from_halves, self._constant(high), self._constant(low - (low >> 63 << 64))
        )


def _is_large(value: object) -> bool:
    return type(value) is int and 2**63 <= abs(value) < 2**127


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _Widen(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "subgoal_widen"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            block.body = _Block(block).body
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        postproc.PostProcessor(state.func_ir).run()
        state.typingctx.refresh()  # it has yet to hear of operators that were made just now
        return True


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        # After inner functions are inlined and constant indexes are picked out; before typing.
        pipeline.add_pass_after(_Widen, untyped_passes.LiteralUnroll)
        pipeline.finalize()
        return [pipeline]
