"""Translates text and documents on your own machine. The calls go to the nmtx program, which this package holds.

    from nmtx import Translator

    Translator(source="en", target="pt").translate(["Raw text."])
"""

from ._process import Error
from ._translator import AsyncTranslator, Document, Translator
from ._types import CallOptions, JobOptions, Line, Progress, Summary, Translation, TranslatorOptions

__all__ = [
    "AsyncTranslator", "CallOptions", "Document", "Error", "JobOptions", "Line", "Progress", "Summary", "Translation",
    "Translator", "TranslatorOptions",
]
