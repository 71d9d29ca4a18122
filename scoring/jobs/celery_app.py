"""The Celery application. Import it only where a message is sent or consumed: it loads slowly."""

from celery import Celery

app = Celery("levelshelf", include=["scoring.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
