"""spirv-as and spirv-val, called as a library: starting them costs ten times what judging a module does."""

import ctypes
from pathlib import Path


class Binary(ctypes.Structure):
    _fields_ = [("code", ctypes.c_void_p), ("words", ctypes.c_size_t)]


class Diagnostic(ctypes.Structure):
    _fields_ = [("position", ctypes.c_size_t * 3), ("error", ctypes.c_char_p)]


class Tools:
    def __init__(self, prefix: Path) -> None:
        self.library = ctypes.CDLL(str(prefix / "lib" / "libSPIRV-Tools-shared.so"))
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

    def complaint(self, text: bytes, version: str, environment: str) -> str:
        """The first line of what either tool says against the module; empty if both accept it."""
        binary = ctypes.POINTER(Binary)()
        diagnostic = ctypes.POINTER(Diagnostic)()
        refused = self.library.spvTextToBinary(
            self.context("spv" + version), text, ctypes.c_size_t(len(text)), ctypes.byref(binary),
            ctypes.byref(diagnostic))
        if not refused:
            refused = self.library.spvValidateWithOptions(
                self.context(environment), self.options, binary, ctypes.byref(diagnostic))
        said = diagnostic.contents.error.decode(errors="replace").strip() if diagnostic else ""
        self.library.spvBinaryDestroy(binary)
        self.library.spvDiagnosticDestroy(diagnostic)
        return (said.split("\n")[0] or "refused") if refused else ""
