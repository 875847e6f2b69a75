"""The template environment and the stylesheet of all views."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lexprism.views.numbers import format_number, format_p_value, replace_control_characters


def _finalize_value(value: object) -> object:
    """Remove control characters from a template's string values, and keep markup as markup."""
    if not isinstance(value, str):
        return value
    text = replace_control_characters(value)
    return Markup(text) if isinstance(value, Markup) else text


_templates = Environment(
    loader=PackageLoader("lexprism.views"),
    autoescape=True,
    finalize=_finalize_value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(number=format_number, p_value=format_p_value)


def render_template(template: str, /, **values: object) -> Markup:
    """Render a template. Values are escaped unless they are `Markup`."""
    return Markup(_templates.get_template(template).render(values))


@cache
def load_stylesheet() -> Markup:
    """Return the CSS of all views, which works on light and dark pages."""
    return Markup(files("lexprism.views").joinpath("views.css").read_text(encoding="utf-8"))


def add_stylesheet(*parts: str) -> Markup:
    """Join views and prepend the stylesheet, for `_repr_html_`. Plain strings are escaped.

    >>> add_stylesheet("a < b").endswith("a &lt; b</div>")
    True
    """
    # The two `ignore` classes prevent Jupyter from rendering "$5 or $6" as mathematics.
    template = Markup('<style>{}</style><div class="lp tex2jax_ignore mathjax_ignore">{}</div>')
    return template.format(load_stylesheet(), Markup().join(parts))
