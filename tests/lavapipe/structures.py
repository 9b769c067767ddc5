"""Vulkan's structures and constants for ctypes, made from vk.xml as they are asked for."""

import ctypes
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from typing import Any

_SCALARS: dict[str, Any] = {
    "char": ctypes.c_char,
    "float": ctypes.c_float,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "size_t": ctypes.c_size_t,
    "VkBool32": ctypes.c_uint32,
}


class Structures:
    def __init__(self, registry: Path) -> None:
        root = ElementTree.parse(registry).getroot()
        self._types = {node.get("name") or node.findtext("name"): node for node in root.iterfind("types/type")}
        self._classes: dict[str, Any] = {}
        self._kept: list[object] = []  # what the structures point to
        self.constants: dict[str, int] = {}
        for parent in root.iterfind("*"):
            for owner in parent if parent.tag == "extensions" else [parent]:
                for node in owner.iter("enum"):
                    self._add_constant(node, owner.get("number", ""))

    def _add_constant(self, node: ElementTree.Element, extension: str) -> None:
        name = node.get("name", "")
        if "bitpos" in node.attrib:
            self.constants[name] = 1 << int(node.attrib["bitpos"])
        elif "offset" in node.attrib:
            number = int(node.get("extnumber", extension))
            self.constants[name] = 1_000_000_000 + (number - 1) * 1000 + int(node.attrib["offset"])
        elif re.fullmatch(r"\d+|0x[0-9A-F]+", node.get("value", "")):
            self.constants[name] = int(node.attrib["value"], 0)

    def _node(self, name: str) -> ElementTree.Element:
        node = self._types[name]
        return self._node(node.attrib["alias"]) if "alias" in node.attrib else node

    def _members(self, name: str) -> list[ElementTree.Element]:
        return [
            node for node in self._node(name).iterfind("member") if "vulkan" in node.get("api", "vulkan").split(",")
        ]

    def _class(self, name: str) -> Any:
        if name in _SCALARS:
            return _SCALARS[name]
        if name.startswith("PFN_"):
            return ctypes.c_void_p
        category = self._node(name).get("category")
        if category == "handle":
            return ctypes.c_void_p
        if category != "struct":
            return ctypes.c_uint32
        if name not in self._classes:
            fields = [(member.findtext("name"), self._field(member)) for member in self._members(name)]
            self._classes[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
        return self._classes[name]

    def _field(self, member: ElementTree.Element) -> Any:
        kind, name = member.find("type"), member.find("name")
        assert kind is not None and name is not None
        if "*" in (kind.tail or ""):
            return ctypes.c_void_p
        element = self._class(kind.text or "")
        length = re.match(r"\[(\d+)\]", name.tail or "")
        return element * int(length[1]) if length else element

    def knows(self, name: str) -> bool:
        return name in self._types

    def make(self, name: str, **members: Any) -> Any:
        """A string names a constant. Bytes, lists and structures are pointed to, where the member is a pointer."""
        made = self._class(name)()
        if structure_type := self._members(name)[0].get("values"):
            members["sType"] = structure_type
        kinds = dict(made._fields_)
        for member, value in members.items():
            if isinstance(value, str):
                value = self.constants[value]
            setattr(made, member, self._address(value) if kinds[member] is ctypes.c_void_p else value)
        return made

    def _address(self, value: Any) -> int | None:
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, bytes):
            value = ctypes.create_string_buffer(value)
        elif isinstance(value, list):
            if not value:
                return None
            items = [ctypes.c_void_p(self._address(item)) if isinstance(item, bytes) else item for item in value]
            value = (type(items[0]) * len(items))(*items)
        self._kept.append(value)
        return ctypes.addressof(value)
