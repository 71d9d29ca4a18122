"""Warns before activating a model version that may be worse than the active model."""

from scoring.inference.registry import ActiveModel
from scoring.models import ModelVersion


def get_activation_warning(version: ModelVersion, active_model: ActiveModel) -> str:
    """Return the warning to show before activating `version`, or "" if there is none."""
    if active_model.model is None or version == active_model.version:
        return ""
    if active_model.version and active_model.version.replaces_id == version.pk:
        return ""  # Activating `version` activates its replacement, so nothing changes.
    active_name = _format_inline_name(active_model)
    if _was_compared_with(version, active_model):
        is_worse = version.is_worse
    elif active_model.version and _get_compared_name(active_model.version) == str(version):
        active_comparison = active_model.version.comparison
        is_worse = active_comparison["active"]["mae"] > active_comparison["candidate"]["mae"]
    else:
        warning = f"{version} has not been compared with {active_name}, which is active now."
        if version.is_worse:
            warning += " It did worse than the model that was active when it was trained."
        return warning
    if is_worse:
        return f"{version} did worse than {active_name}, which is active now."
    return ""


def _was_compared_with(version: ModelVersion, active_model: ActiveModel) -> bool:
    """Return whether `version.comparison` was computed against `active_model`."""
    if active_model.version:
        return _get_compared_name(version) == active_model.name
    # Compare fingerprints, because an upgrade replaces the pretrained model but not its name.
    return bool(version.comparison["active_fingerprint"] == active_model.fingerprint)


def _get_compared_name(version: ModelVersion) -> str | None:
    """Return the name of the model that `version` was compared with, or None if there was none."""
    return version.comparison["active_name"] if version.comparison["active"] else None


def _format_inline_name(active_model: ActiveModel) -> str:
    """Return the name of `active_model` for use in the middle of a sentence."""
    return active_model.name if active_model.version else active_model.name.lower()
