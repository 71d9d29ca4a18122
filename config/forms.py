"""The project's form renderer."""

from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Renders every form field with the project's field template."""

    field_template_name = "forms/field.html"
