"""Template filters and tags for level badges, number formats, navigation and forms."""

from django import template
from django.template.context import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.accounts.drafts import FORM_TOKEN_FIELD_NAME, build_form_token
from annotation.models import User
from annotation.scales import Level

register = template.Library()


@register.filter
def render_badge(level: Level) -> SafeString:
    """Render the name of `level` on its colour, so that colour is never the only indicator."""
    return format_html('<span class="badge level-{}">{}</span>', level.number, level.name)


@register.filter
def format_percent(fraction: float) -> str:
    return f"{fraction:.0%}"


@register.filter
def format_signed(number: float) -> str:
    """Format `number` with two decimals and a plus sign or a Unicode minus sign."""
    return f"{number:+z.2f}".replace("-", "−")


@register.simple_tag(takes_context=True)
def render_nav_link(
    context: RequestContext, label: str, url_name: str, *related_url_names: str
) -> SafeString:
    """Render a link to `url_name`, marked as current on that page and on `related_url_names`."""
    match = context.request.resolver_match
    is_current = match is not None and match.url_name in (url_name, *related_url_names)
    aria_current = "page" if is_current else "false"
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', reverse(url_name), aria_current, label
    )


@register.simple_tag
def render_form_token(user: User) -> SafeString:
    """Return the hidden input that preserves a form's data if the session of `user` ends."""
    return format_html(
        '<input type="hidden" name="{}" value="{}">',
        FORM_TOKEN_FIELD_NAME,
        build_form_token(user.pk),
    )
