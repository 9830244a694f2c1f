"""Writes this package's types in TypeScript, as web/protocol.d.ts.

    python -m kviz.stage.protocol.typescript

It reads the source, because an alias has no name once Python has evaluated it. A type that is imported from
elsewhere in kviz is translated too.
"""

import ast
import importlib.util
import json
from pathlib import Path
from types import EllipsisType

COMMAND = "python -m kviz.stage.protocol.typescript"
PACKAGE = Path(__file__).resolve().parent
TARGET = PACKAGE.parent / "web" / "protocol.d.ts"

# wire.py gives arrays, files and LaTeX a form of their own.
_PREAMBLE = f"""\
// Generated from kviz/stage/protocol by `{COMMAND}`. Do not edit.

/** A NumPy array, row after row. Its `id` is a digest of its content. */
export type NumericArray = (Uint8Array | Int32Array | Float32Array | Float64Array) & {{
  shape: number[];
  id: string;
}};

/** An upload has its token in `$file`. A file that the server made has `content` instead. */
export interface File {{
  $file: string;
  name: string;
  /** A digest of its content, which the server adds. */
  id?: string;
  content?: Uint8Array<ArrayBuffer> | null;
}}
"""
_KNOWN = {
    "str": "string",
    "int": "number",
    "float": "number",
    "bool": "boolean",
    "Any": "unknown",
    "object": "unknown",
    "Vector": "NumericArray",
    "Matrix": "NumericArray",
    "File": "File",
    "Latex": "Outlines",
}


class _Module:
    """Translates the definitions of one Python module."""

    def __init__(self, source: str) -> None:
        self.definitions: dict[str, ast.stmt] = {}
        self.imports: dict[str, str] = {}  # each imported name's module
        self.used: list[str] = []  # the names that the translations refer to
        for statement in ast.parse(source).body:
            match statement:
                case ast.ImportFrom(module=str(module)) if module.startswith("kviz."):
                    self.imports |= {alias.name: module for alias in statement.names}
                case (
                    ast.ClassDef(name=name)
                    | ast.AnnAssign(target=ast.Name(name), annotation=ast.Name("TypeAlias"))
                    | ast.Assign(targets=[ast.Name(name)], value=ast.Call(func=ast.Name("TypedDict")))
                ):
                    self.definitions[name] = statement

    def declaration(self, name: str) -> str:
        match self.definitions[name]:
            case ast.ClassDef() as definition:
                return self.interface(definition)
            case ast.AnnAssign(value=ast.expr() as value):
                return f"export type {name} = {self.type(value)};\n"
            case ast.Assign(value=ast.Call(args=[_, ast.Dict(keys=keys, values=values)], keywords=[])):
                pairs = zip(keys, values, strict=True)
                fields = [self.field(json.dumps(ast.literal_eval(key)), value) for key, value in pairs if key]
                return f"export interface {name} {{\n{''.join(fields)}}}\n"
        raise TypeError(f"{name} has no TypeScript form.")

    def interface(self, definition: ast.ClassDef) -> str:
        """A TypedDict or a dataclass. Every field of a dataclass is sent."""
        total = "total=False" not in map(ast.unparse, definition.keywords)
        bases = [self.type(base) for base in definition.bases if ast.unparse(base) != "TypedDict"]
        fields = [
            self.field(ast.unparse(line.target), line.annotation, required=total)
            for line in definition.body
            if isinstance(line, ast.AnnAssign) and ast.unparse(line.annotation) != "KW_ONLY"
        ]
        docstring = ast.get_docstring(definition)
        comment = f"/** {' '.join(docstring.split())} */\n" if docstring else ""
        extends = f" extends {', '.join(bases)}" if bases else ""
        return f"{comment}export interface {definition.name}{extends} {{\n{''.join(fields)}}}\n"

    def field(self, key: str, annotation: ast.expr, *, required: bool = True) -> str:
        """A key that may be missing is left out where its value would be None."""
        match annotation:
            case ast.Constant(str(quoted)):
                return self.field(key, ast.parse(quoted, mode="eval").body, required=required)
            case ast.Subscript(value=ast.Name("Required" | "NotRequired" as wrapper), slice=inner):
                return self.field(key, inner, required=wrapper == "Required")
        if required:
            return f"  {key}: {self.type(annotation)};\n"
        present = [member for member in self.members(annotation) if member != "null"]
        return f"  {key}?: {' | '.join(present)};\n"

    def type(self, annotation: ast.expr) -> str:
        return " | ".join(self.members(annotation))

    def members(self, annotation: ast.expr) -> list[str]:
        """The alternatives of a union. Any other type is its own only member."""
        match annotation:
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                return list(dict.fromkeys(self.members(left) + self.members(right)))
            case ast.Constant(str(quoted)):
                return self.members(ast.parse(quoted, mode="eval").body)
            case ast.Constant(None):
                return ["null"]
            case ast.Name(name) if name in _KNOWN:
                return [_KNOWN[name]]
            case ast.Name(name) if name in self.definitions or name in self.imports:
                self.used.append(name)
                return [name]
            case ast.Subscript(value=ast.Name(name), slice=inner):
                return self.generic(name, inner.elts if isinstance(inner, ast.Tuple) else [inner])
        raise TypeError(f"{ast.unparse(annotation)} has no TypeScript form.")

    def generic(self, name: str, arguments: list[ast.expr]) -> list[str]:
        match name, arguments:
            case "Literal", _:
                return [json.dumps(ast.literal_eval(argument)) for argument in arguments]
            case ("list" | "Sequence", [item]) | ("tuple", [item, ast.Constant(EllipsisType())]):
                members = self.members(item)
                return [f"{members[0]}[]" if len(members) == 1 else f"({' | '.join(members)})[]"]
            case "tuple", _:
                return [f"[{', '.join(map(self.type, arguments))}]"]
            case "dict" | "Mapping", [_, value]:
                return [f"{{ [key: string]: {self.type(value)} }}"]
        raise TypeError(f"{name}[...] has no TypeScript form.")


def _read(module: str) -> _Module:
    spec = importlib.util.find_spec(module)
    assert spec is not None
    return _Module(Path(str(spec.origin)).read_text(encoding="utf-8"))


def _declare(module: _Module, name: str, declared: dict[str, str]) -> None:
    """Adds a name's declaration, and those of the names that it uses."""
    if name in declared:
        return
    if name in module.imports:
        _declare(_read(module.imports[name]), name, declared)
        return
    if name not in module.definitions:
        raise TypeError(f"{name} is neither a class nor a TypeAlias.")
    declared[name] = module.declaration(name)
    while module.used:
        _declare(module, module.used.pop(0), declared)


def translate(*sources: str) -> str:
    """TypeScript for every class and alias in these Python sources."""
    declared: dict[str, str] = {}
    for module in map(_Module, sources):
        for name in module.definitions:
            _declare(module, name, declared)
    return "\n".join(declared[name] for name in sorted(declared))


def declarations() -> str:
    """What protocol.d.ts should hold."""
    paths = [path for path in sorted(PACKAGE.glob("*.py")) if path.name != Path(__file__).name]
    return _PREAMBLE + "\n" + translate(*(path.read_text(encoding="utf-8") for path in paths))


if __name__ == "__main__":
    TARGET.write_text(declarations(), encoding="utf-8", newline="\n")
