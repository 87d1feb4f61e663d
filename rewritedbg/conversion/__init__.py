"""MLIR 22's dialect conversion driver, with hooks to watch it by."""

from rewritedbg.conversion.builder import Builder
from rewritedbg.conversion.config import Conversion
from rewritedbg.conversion.driver import apply_change, apply_conversion, reconcile_casts
from rewritedbg.conversion.errors import ConversionFailed, FatalError, Misuse
from rewritedbg.conversion.hooks import Hook, Observer, Step
from rewritedbg.conversion.patterns import Declined, Pattern, pattern, with_converter
from rewritedbg.conversion.rewriter import Rewriter
from rewritedbg.conversion.signatures import ReplacedBy, SignatureConversion, converted_signature
from rewritedbg.conversion.target import ConversionTarget
from rewritedbg.conversion.type_converter import KEEP_CAST, Crossing, TypeConverter, Unconvertible

__all__ = [
    "KEEP_CAST",
    "Builder",
    "Conversion",
    "ConversionFailed",
    "ConversionTarget",
    "Crossing",
    "Declined",
    "FatalError",
    "Hook",
    "Misuse",
    "Observer",
    "Pattern",
    "ReplacedBy",
    "Rewriter",
    "SignatureConversion",
    "Step",
    "TypeConverter",
    "Unconvertible",
    "apply_change",
    "apply_conversion",
    "converted_signature",
    "pattern",
    "reconcile_casts",
    "with_converter",
]
