"""Setting up Jinja. Every value is escaped, and a name that a template lacks is an error."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from rfyd.names import listing, plural


def templates_of(package: str) -> Environment:
    """For the package's `templates` folder."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(listing=listing, plural=plural)
    return environment
