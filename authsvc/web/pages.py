"""Pages from `templates`, with every value escaped, under a strict policy."""

import jinja2
from werkzeug import Response

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("authsvc.web"), autoescape=True, undefined=jinja2.StrictUndefined
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self' ws://127.0.0.1:6437; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
}


def page(template: str, status: int = 200, /, **values: object) -> Response:
    text = _TEMPLATES.get_template(template).render(status=status, **values)
    return Response(text, status, _HEADERS, mimetype="text/html")
