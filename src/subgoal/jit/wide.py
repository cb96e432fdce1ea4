"""Integer arithmetic that means in compiled code what it means in Python.

numba's ints are 64 bits with a sign. A state with its top bit set would turn negative, or, as an
unsigned int, become a float at its first sum with a signed one. So every integer operator in the
user's code is replaced by one on 128 bits. LLVM narrows most of them again.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models, register_default
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, overload, overload_method

_BITS = 128
_I128, _I64 = ir.IntType(_BITS), ir.IntType(64)

COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
}
_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_TOO_WIDE = "with jit=True, range() and arrays take only numbers below 2**63"
_TOO_LARGE = "with jit=True, a number in a computation must fit in 127 bits"


class _Wide(types.Integer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("int128", bitwidth=_BITS, signed=True)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        if other == types.float64:  # so that sqrt and the like take that, and not 64 of the bits
            return Conversion.safe
        return Conversion.unsafe if other in (types.int64, types.boolean) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.promote if _is_whole(other) else None

    def unify(self, context: Any, other: Any) -> Any:
        return (
            self if _is_whole(other) else types.float64 if isinstance(other, types.Float) else None
        )


wide = _Wide()
register_default(_Wide)(models.IntegerModel)

# numba's numbers ask NumPy for a common type, and NumPy has no int128. Other pairs are untouched.
_unify_by_numpy = types.Number.unify
types.Number.unify = lambda self, context, other: (
    wide.unify(context, self) if other is wide else _unify_by_numpy(self, context, other)
)


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, (types.Integer, types.Boolean, types.IntEnumMember))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda context, builder, signature, values: builder.icmp_signed(sign, *values)


for _operator, _sign in COMPARISONS.items():  # min, max and tuples compare their items with these
    lower_builtin(_operator, wide, wide)(_comparison(_sign))


def _fail_if(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, (message,))


def _fits_64(builder: Any, value: Any) -> Any:
    return builder.icmp_signed("==", builder.sext(builder.trunc(value, _I64), _I128), value)


def _to_float(builder: Any, value: Any) -> Any:
    # In halves: the conversion of all 128 bits is a library call that the JIT may not find.
    double = ir.DoubleType()
    low = builder.trunc(value, _I64)
    real = cgutils.alloca_once(builder, double)
    builder.store(builder.sitofp(low, double), real)
    with cgutils.if_unlikely(builder, builder.not_(_fits_64(builder, value))):
        high = builder.sitofp(builder.trunc(builder.ashr(value, _I128(64)), _I64), double)
        top = builder.fmul(high, double(2.0**64))
        builder.store(builder.fadd(top, builder.uitofp(low, double)), real)
    return builder.load(real)


lower_cast(wide, types.float64)(
    lambda context, builder, source, target, value: _to_float(builder, value)
)


@lower_cast(wide, types.int64)  # type: ignore[untyped-decorator]
def _to_int64(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    _fail_if(context, builder, builder.not_(_fits_64(builder, value)), OverflowError, _TOO_WIDE)
    return builder.trunc(value, _I64)


@overload(float)  # type: ignore[untyped-decorator]
def _float(value: Any) -> Any:
    def as_float(value: Any) -> Any:
        return numpy.float64(value)

    return as_float if value is wide else None


@overload_method(_Wide, "bit_count")  # type: ignore[untyped-decorator]
def _bit_count(value: Any) -> Any:
    def bit_count(value: Any) -> Any:
        return _ones(value)

    return bit_count


@intrinsic  # type: ignore[untyped-decorator]
def _ones(typing_context: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_negative = builder.icmp_signed("<", values[0], _I128(0))
        return builder.ctpop(builder.select(is_negative, builder.neg(values[0]), values[0]))

    return wide(wide), emit


@intrinsic  # type: ignore[untyped-decorator]
def low_half(typing_context: Any, value: Any) -> Any:
    return types.int64(wide), lambda context, builder, _, values: builder.trunc(values[0], _I64)


def _long_division(builder: Any, top: Any, bottom: Any) -> Any:
    """Unsigned, bit by bit, for the rare operands above 64 bits."""
    quotient = cgutils.alloca_once_value(builder, _I128(0))
    rest = cgutils.alloca_once_value(builder, _I128(0))
    builder.store(_I128(0), quotient)
    builder.store(_I128(0), rest)
    with cgutils.for_range(builder, _I64(_BITS)) as loop:
        bit = builder.lshr(builder.shl(top, builder.zext(loop.index, _I128)), _I128(_BITS - 1))
        trial = builder.or_(builder.shl(builder.load(rest), _I128(1)), bit)
        goes = builder.icmp_unsigned(">=", trial, bottom)
        builder.store(builder.select(goes, builder.sub(trial, bottom), trial), rest)
        doubled = builder.shl(builder.load(quotient), _I128(1))
        builder.store(builder.or_(doubled, builder.zext(goes, _I128)), quotient)
    return builder.load(quotient)


def _floor_division(context: Any, builder: Any, left: Any, right: Any) -> Any:
    _fail_if(
        context,
        builder,
        builder.icmp_signed("==", right, _I128(0)),
        ZeroDivisionError,
        "division by zero",
    )
    signs = [builder.icmp_signed("<", value, _I128(0)) for value in (left, right)]
    top, bottom = (
        builder.select(sign, builder.neg(v), v)
        for sign, v in zip(signs, (left, right), strict=True)
    )
    is_negative = builder.xor(*signs)
    top = builder.select(is_negative, builder.add(top, builder.sub(bottom, _I128(1))), top)
    size = cgutils.alloca_once(builder, _I128)
    is_short = builder.icmp_unsigned("<", builder.or_(top, bottom), _I128(2**64))
    with builder.if_else(is_short, likely=True) as (short, long):
        with short:
            halves = builder.trunc(top, _I64), builder.trunc(bottom, _I64)
            builder.store(builder.zext(builder.udiv(*halves), _I128), size)
        with long:
            builder.store(_long_division(builder, top, bottom), size)
    return builder.select(is_negative, builder.neg(builder.load(size)), builder.load(size))


def _shift(context: Any, builder: Any, operation: Any, left: Any, right: Any) -> Any:
    """Nearly always a state is shifted by less than 64, and LLVM can often prove that it is."""
    shifted = cgutils.alloca_once(builder, _I128)
    is_short = builder.and_(
        builder.icmp_unsigned("<", left, _I128(2**64)), builder.icmp_unsigned("<", right, _I128(64))
    )
    with builder.if_else(is_short, likely=True) as (short, long):
        with short:
            bits, count = builder.trunc(left, _I64), builder.trunc(right, _I64)
            if operation is operator.rshift:
                builder.store(builder.zext(builder.lshr(bits, count), _I128), shifted)
            else:
                builder.store(builder.shl(builder.zext(bits, _I128), right), shifted)
        with long:
            builder.store(_long_shift(context, builder, operation, left, right), shifted)
    return builder.load(shifted)


def _long_shift(context: Any, builder: Any, operation: Any, left: Any, right: Any) -> Any:
    _fail_if(
        context,
        builder,
        builder.icmp_signed("<", right, _I128(0)),
        ValueError,
        "negative shift count",
    )
    count = builder.select(builder.icmp_signed("<", right, _I128(_BITS)), right, _I128(_BITS - 1))
    if operation is operator.rshift:
        return builder.ashr(left, count)
    shifted = builder.shl(left, count)
    is_lost = builder.icmp_signed("!=", builder.ashr(shifted, count), left)
    _fail_if(context, builder, is_lost, OverflowError, _TOO_LARGE)
    return shifted


def _power(context: Any, builder: Any, base: Any, exponent: Any) -> Any:
    _fail_if(
        context,
        builder,
        builder.icmp_signed("<", exponent, _I128(0)),
        ValueError,
        "with jit=True, a negative power needs a float base",
    )
    product = cgutils.alloca_once(builder, _I128)
    builder.store(_I128(1), product)
    with cgutils.for_range(builder, builder.trunc(exponent, _I64)):
        builder.store(builder.mul(builder.load(product), base), product)
    return builder.load(product)


def _emit(context: Any, builder: Any, operation: Any, left: Any, right: Any) -> Any:
    if operation in COMPARISONS:
        return builder.icmp_signed(COMPARISONS[operation], left, right)
    if operation in _BITWISE:
        return getattr(builder, _BITWISE[operation])(left, right)
    if operation in (operator.lshift, operator.rshift):
        return _shift(context, builder, operation, left, right)
    if operation is operator.pow:
        return _power(context, builder, left, right)
    if operation in (operator.floordiv, operator.mod):
        quotient = _floor_division(context, builder, left, right)
        return (
            quotient
            if operation is operator.floordiv
            else builder.sub(left, builder.mul(quotient, right))
        )
    # These wrap at 128 bits, so a product of two full states is still right once it is masked.
    return getattr(
        builder, {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}[operation]
    )(left, right)


WHOLE_OPERATORS = (
    *COMPARISONS,
    *_BITWISE,
    operator.add,
    operator.sub,
    operator.mul,
    operator.floordiv,
    operator.mod,
    operator.pow,
    operator.lshift,
    operator.rshift,
)


def binary(operation: Any, written: Any) -> Any:
    """`operation` on 128 bits for two ints; for other operands, numba's own `written` operator."""

    def typed(typing_context: Any, left: Any, right: Any) -> Any:
        are_flags = isinstance(left, types.Boolean) and isinstance(right, types.Boolean)
        is_ours = operation in WHOLE_OPERATORS and not (are_flags and operation in _BITWISE)
        if is_ours and _is_whole(left) and _is_whole(right):
            # NumPy's own uint64 wraps, in Python as it does here.
            whole = types.uint64 if types.uint64 in (left, right) else wide
            result = types.boolean if operation in COMPARISONS else whole

            def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                value = _emit(context, builder, operation, *values)
                return (
                    builder.trunc(value, _I64) if signature.return_type == types.uint64 else value
                )

            return result(wide, wide), emit
        is_real = operation is operator.truediv or types.Float in (type(left), type(right))
        narrow = types.float64 if is_real else types.int64
        operands = [narrow if kind == wide else kind for kind in (left, right)]
        function = typing_context.resolve_value_type(written)
        found = typing_context.resolve_function_type(function, operands, {})
        if found is None:
            return None
        return found, lambda context, builder, _, values: context.get_function(function, found)(
            builder, values
        )

    return intrinsic(typed)


@intrinsic  # type: ignore[untyped-decorator]
def from_halves(typing_context: Any, high: Any, low: Any) -> Any:
    """`high * 2**64 + low`, where `low` is read without its sign."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        top = builder.shl(builder.sext(values[0], _I128), _I128(64))
        return builder.or_(top, builder.zext(values[1], _I128))

    return wide(types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def as_index(typing_context: Any, value: Any) -> Any:
    """Sequences take 64-bit indexes."""
    kind = types.int64 if value == wide else value

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if value == wide:
            _fail_if(
                context,
                builder,
                builder.not_(_fits_64(builder, values[0])),
                IndexError,
                "index out of range",
            )
            return builder.trunc(values[0], _I64)
        context.nrt.incref(builder, value, values[0])
        return values[0]

    return kind(value), emit


@intrinsic  # type: ignore[untyped-decorator]
def widened(typing_context: Any, value: Any) -> Any:
    """An int as a wide one, so that ints of all origins fit in one list or variable."""
    kind = wide if isinstance(value, types.Integer) else value

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        context.nrt.incref(builder, kind, values[0])
        return values[0]

    return kind(kind), emit
