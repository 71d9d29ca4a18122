"""Makes stored models and analyses look as an earlier release left them."""

from annotation.partitions import ENGLISH_PARTITION
from scoring.engine.ml.model import ENCODER_KEY
from scoring.inference.registry import activate_model_version
from scoring.inference.scores import rescore_library
from scoring.models import Analysis, Job
from scoring.training.retrain import train_candidate
from tests.support.factories import CEFR_PARTITION


def create_outdated_version():
    """Train and activate a version, then remove its encoder id and outdate every analysis."""
    version = train_candidate(CEFR_PARTITION)
    activate_model_version(ENGLISH_PARTITION, version)
    rescore_library()
    Job.objects.all().delete()
    del version.parameters[ENCODER_KEY]
    version.save(update_fields=["parameters"])
    version.refresh_from_db()
    Analysis.objects.update(feature_version="0")
    return version
