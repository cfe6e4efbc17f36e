"""The entries of the Reference.

nbdev's own `show_doc` writes a class or a property as a function, and evaluates annotations, some of whose names
exist only for the type checker. This one has the same name, so nbdev still runs its cells when it builds the site.
"""

import inspect
import re
from functools import cached_property

from IPython.display import Markdown

import mvsr

WIDTH = 100
# Internal names in annotations, and what a user passes or gets in their place.
FAMILIAR = {"Floats": "np.ndarray", "Fitted": "Fit", "Searched": "SearchResult"}


class Verbatim(str):
    """Text that a signature shows without quotes."""

    __repr__ = str.__str__


def public_name(thing) -> str:
    """The path from `mvsr`, such as `Fit.predict` or `datasets.load`."""
    owner = thing.__qualname__.split(".")[0]
    if owner in mvsr.__all__ and getattr(getattr(mvsr, owner), "__module__", None) == thing.__module__:
        return thing.__qualname__
    return f"{thing.__module__.removeprefix('mvsr.')}.{thing.__qualname__}"


def as_written(annotation):
    if annotation is inspect.Signature.empty:
        return annotation
    text = getattr(annotation, "__forward_arg__", annotation)
    text = text if isinstance(text, str) else inspect.formatannotation(text)
    return Verbatim(re.sub(r"\w+", lambda word: FAMILIAR.get(word[0], word[0]), text))


def call_text(name: str, thing) -> str:
    """The signature, with a line for each argument if it is long."""
    signature = inspect.signature(thing)
    arguments = [p.replace(annotation=as_written(p.annotation)) for p in signature.parameters.values()]
    parts = []
    for argument in arguments:
        if argument.kind is argument.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
            parts.append("*")
        if argument.name != "self":
            parts.append(str(argument))
    returns = "" if inspect.isclass(thing) else returns_text(thing, " -> ")
    line = f"{name}({', '.join(parts)}){returns}"
    return line if len(line) <= WIDTH else "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){returns}"])


def returns_text(function, prefix: str) -> str:
    annotation = as_written(inspect.signature(function).return_annotation)
    return "" if annotation is inspect.Signature.empty else prefix + annotation


def show_doc(thing, signature: bool = True) -> Markdown:
    """A heading, the signature and the docstring. A class that users never call takes `signature=False`."""
    getter = thing.fget if isinstance(thing, property) else thing.func if isinstance(thing, cached_property) else None
    name = public_name(getter or thing)
    parts = [f"### `{name}` {{#mvsr.{name} .entry}}"]
    if signature:
        is_member = "." in (getter or thing).__qualname__
        path = f"{'' if is_member else 'mvsr.'}{name}"
        parts.append(f"```python\n{path + returns_text(getter, ': ') if getter else call_text(path, thing)}\n```")
    return Markdown("\n\n".join([*parts, inspect.getdoc(thing) or ""]))
