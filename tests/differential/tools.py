"""spirv-as and spirv-val, called as a library: starting them costs ten times what judging a module does."""

import ctypes
from pathlib import Path
from typing import NamedTuple


class Binary(ctypes.Structure):
    _fields_ = [("code", ctypes.c_void_p), ("words", ctypes.c_size_t)]


class Diagnostic(ctypes.Structure):
    _fields_ = [("position", ctypes.c_size_t * 3), ("error", ctypes.c_char_p)]


class Verdict(NamedTuple):
    complaint: str  # the first line of what a tool says against the module; empty if both accept it
    binary: bytes  # empty if it does not assemble


class Tools:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        self.library.spvContextCreate.restype = ctypes.c_void_p
        self.library.spvValidatorOptionsCreate.restype = ctypes.c_void_p
        self.library.spvSoftwareVersionString.restype = ctypes.c_char_p
        self.version: str = self.library.spvSoftwareVersionString().decode()
        self.options = ctypes.c_void_p(self.library.spvValidatorOptionsCreate())
        self.library.spvValidatorOptionsSetFriendlyNames(self.options, False)
        self.contexts: dict[str, ctypes.c_void_p] = {}

    def context(self, environment: str) -> ctypes.c_void_p:
        if environment not in self.contexts:
            number = ctypes.c_int()
            if not self.library.spvParseTargetEnv(environment.encode(), ctypes.byref(number)) & 0xFF:
                raise ValueError(f"SPIRV-Tools has no environment {environment}")
            self.contexts[environment] = ctypes.c_void_p(self.library.spvContextCreate(number))
        return self.contexts[environment]

    def complaint_in(self, refused: int, diagnostic: "ctypes._Pointer[Diagnostic]") -> str:
        said = diagnostic.contents.error.decode(errors="replace").strip() if diagnostic else ""
        self.library.spvDiagnosticDestroy(diagnostic)
        return (said.split("\n")[0] or "refused") if refused else ""

    def assemble(self, text: bytes, environment: str) -> Verdict:
        binary = ctypes.POINTER(Binary)()
        diagnostic = ctypes.POINTER(Diagnostic)()
        refused = self.library.spvTextToBinary(
            self.context(environment), text, ctypes.c_size_t(len(text)), ctypes.byref(binary), ctypes.byref(diagnostic))
        words = b"" if refused else ctypes.string_at(binary.contents.code, 4 * binary.contents.words)
        self.library.spvBinaryDestroy(binary)
        return Verdict(self.complaint_in(refused, diagnostic), words)

    def validate(self, words: bytes, environment: str) -> Verdict:
        binary = Binary(ctypes.cast(ctypes.c_char_p(words), ctypes.c_void_p), len(words) // 4)
        diagnostic = ctypes.POINTER(Diagnostic)()
        refused = self.library.spvValidateWithOptions(
            self.context(environment), self.options, ctypes.byref(binary), ctypes.byref(diagnostic))
        return Verdict(self.complaint_in(refused, diagnostic), words)

    def judge(self, text: bytes, version: str, environment: str) -> Verdict:
        assembled = self.assemble(text, "spv" + version)
        return assembled if assembled.complaint else self.validate(assembled.binary, environment)

    def highest_version(self, environment: str) -> str:
        minor_version_byte = 5
        return f"1.{self.assemble(b'OpNop', environment).binary[minor_version_byte]}"
