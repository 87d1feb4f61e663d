"""MLIR's floating-point formats: exact rounding to bits, and the way back."""

import math
from fractions import Fraction
from typing import Literal, NamedTuple

Number = float | Fraction


class FloatFormat(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: Literal["ieee", "nan-all-ones", "nan-negative-zero", "none"] = "ieee"
    explicit_one: bool = False
    """Whether the leading one is stored, as in x87's format."""

    @property
    def signed(self) -> bool:
        return self.fraction_bits > 0

    @property
    def width(self) -> int:
        return self.signed + self.exponent_bits + self.explicit_one + self.fraction_bits

    @property
    def _top(self) -> int:
        return (1 << self.exponent_bits) - 1

    def _pack(self, negative: bool, magnitude: int) -> int:
        if self.explicit_one:
            exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
            magnitude = (exponent << 1 | bool(exponent)) << self.fraction_bits | fraction
        return (negative and self.signed) << (self.width - 1) | magnitude

    def _largest(self) -> int:
        ones = (1 << self.exponent_bits + self.fraction_bits) - 1
        reserved = {"ieee": 1 << self.fraction_bits, "nan-all-ones": 1}.get(self.specials, 0)
        return ones - reserved

    def _beyond(self, negative: bool, is_nan: bool) -> int:
        """The bits for a NaN or an infinity, as near as the format has them."""
        if self.specials == "nan-negative-zero":
            return 1 << self.width - 1
        if self.specials == "none":
            return self._pack(negative, self._largest())
        quiet = 1 << self.fraction_bits - 1 if is_nan and self.specials == "ieee" else 0
        return self._pack(negative, self._largest() + 1 | quiet)

    def encode(self, value: Number) -> int:
        """The bits of the nearest value, ties to even."""
        negative = math.copysign(1, value) < 0 if isinstance(value, float) else value < 0
        if isinstance(value, float) and not math.isfinite(value):
            return self._beyond(negative, math.isnan(value))
        top, bottom = value.as_integer_ratio()
        top, magnitude = abs(top), 0
        if top:
            power = top.bit_length() - bottom.bit_length()
            power -= top << max(-power, 0) < bottom << max(power, 0)
            power = max(power, self.signed - self.bias)
            shift = self.fraction_bits - power
            digits, rest = divmod(top << max(shift, 0), bottom := bottom << max(-shift, 0))
            digits += 2 * rest + (digits & 1) > bottom
            magnitude = max((power + self.bias - 1 << self.fraction_bits) + digits, 0)
        if magnitude > self._largest():
            return self._beyond(negative, is_nan=False)
        has_sign = bool(magnitude) or self.specials != "nan-negative-zero"
        return self._pack(negative and has_sign, magnitude)

    def decode(self, bits: int) -> Number:
        """The exact value: a `float` wherever one can hold it."""
        negative = self.signed and bool(bits >> self.width - 1)
        fraction = bits & (1 << self.fraction_bits) - 1
        exponent = bits >> self.fraction_bits + self.explicit_one & self._top
        magnitude = exponent << self.fraction_bits | fraction
        sign = -1.0 if negative else 1.0
        if self.specials == "nan-negative-zero" and negative and not magnitude:
            return math.nan
        if magnitude > self._largest():
            infinite = self.specials == "ieee" and not fraction
            return math.copysign(math.inf if infinite else math.nan, sign)
        if exponent or not self.signed:
            fraction |= 1 << self.fraction_bits
        power = max(exponent, self.signed) - self.bias - self.fraction_bits
        if self.width <= 64 or not fraction:
            return math.ldexp(sign * fraction, power)
        exact = int(sign) * fraction * Fraction(2) ** power
        return float(exact) if abs(exact) < 2**1023 and float(exact) == exact else exact

    def spell(self, bits: int) -> str:
        """A literal that reads back as these bits, in the style of MLIR's printer."""
        value = self.decode(bits)
        if isinstance(value, float) and math.isfinite(value):
            short = f"{value:.5e}".replace("e", "0e")
            if self.encode(float(short)) == bits:
                return short
            digits = min(2 + (self.fraction_bits + 1) * 59 // 196, 17)
            if abs(value) < 1e-3 or abs(value) >= 10**digits:
                mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
                long = f"{mantissa.rstrip('0')}E{int(power):+d}".replace(".E", ".0E")
            else:
                long = f"{value:.{digits}g}"
            if "." in long and self.encode(float(long)) == bits:
                return long
        return f"0x{bits:0{(self.width + 3) // 4}X}"


FORMATS = {
    "f16": FloatFormat(5, 10, 15),
    "bf16": FloatFormat(8, 7, 127),
    "tf32": FloatFormat(8, 10, 127),
    "f32": FloatFormat(8, 23, 127),
    "f64": FloatFormat(11, 52, 1023),
    "f80": FloatFormat(15, 63, 16383, explicit_one=True),
    "f128": FloatFormat(15, 112, 16383),
    "f8E5M2": FloatFormat(5, 2, 15),
    "f8E4M3": FloatFormat(4, 3, 7),
    "f8E3M4": FloatFormat(3, 4, 3),
    "f8E4M3FN": FloatFormat(4, 3, 7, "nan-all-ones"),
    "f8E8M0FNU": FloatFormat(8, 0, 127, "nan-all-ones"),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, "nan-negative-zero"),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, "nan-negative-zero"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, "nan-negative-zero"),
    "f6E2M3FN": FloatFormat(2, 3, 1, "none"),
    "f6E3M2FN": FloatFormat(3, 2, 3, "none"),
    "f4E2M1FN": FloatFormat(2, 1, 1, "none"),
}
