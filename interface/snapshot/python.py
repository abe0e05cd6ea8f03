"""The Python interface, from the package's source and stubs."""

from collections.abc import Iterator
from pathlib import Path

import griffe
from griffe import ParameterKind

POSITIONAL = (ParameterKind.positional_only, ParameterKind.positional_or_keyword)
NAMED = (ParameterKind.positional_or_keyword, ParameterKind.keyword_only)
PLUMBING = ("__all__", "__slots__", "__init_subclass__")


def facts(package: Path) -> Iterator[str]:
    # Turns `**options: Unpack[Options]` into the keywords that it stands for.
    extensions = griffe.load_extensions("unpack_typeddict")
    module = griffe.load(
        package.name, search_paths=[package.parent], extensions=extensions, allow_inspection=False
    )
    yield from members(module, package.name)


def members(parent: griffe.Object | griffe.Alias, prefix: str) -> Iterator[str]:
    for name, member in parent.all_members.items():
        is_submodule = not member.is_alias and member.is_module and not name.startswith("_")
        if not (member.is_public or is_submodule) or name in PLUMBING:
            continue
        path = f"{prefix}.{name}"
        if member.is_alias and not member.target_path.startswith(prefix.partition(".")[0]):
            yield f"{path}: imported"
            continue
        yield f"{path}: {member.kind.value}"
        if member.is_function:
            yield from (f"{path}: {fact}" for fact in signature(member))
        elif member.is_class:
            yield from (f"{path}: is a {base}" for base in ancestors(member))
        if member.is_class or member.is_module:
            yield from members(member, path)
    # A stub may give a function only as overloads.
    for name, overloads in getattr(parent, "overloads", {}).items():
        if overloads and not name.startswith("_"):
            yield f"{prefix}.{name}: function"
            for overload in overloads:
                yield from (f"{prefix}.{name}: {fact}" for fact in signature(overload))


def ancestors(kind: griffe.Class) -> set[str]:
    """Which exceptions catch it, among other things."""
    names = {str(base) for each in (kind, *kind.mro()) for base in each.bases}
    return {name for name in names if not name.startswith("_")}


def signature(function: griffe.Function) -> Iterator[str]:
    yield from function.labels & {"classmethod", "staticmethod", "async"}
    parameters = [each for each in function.parameters if each.name not in ("self", "cls")]
    # One line, because a further one would break every caller.
    required = [each for each in parameters if each.required and each.kind in POSITIONAL + NAMED]
    yield f"requires {len(required)}"
    for index, parameter in enumerate(parameters):
        default = "" if parameter.required else f" = {parameter.default}"
        if parameter.kind is ParameterKind.positional_only:
            yield f"argument {index}{default}"
        elif parameter.kind is ParameterKind.positional_or_keyword:
            yield f"argument {index} is {parameter.name}{default}"
        elif parameter.kind is ParameterKind.keyword_only:
            yield f"keyword {parameter.name}{default}"
        else:
            yield "*args" if parameter.kind is ParameterKind.var_positional else "**kwargs"
