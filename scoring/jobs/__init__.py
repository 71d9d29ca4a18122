"""The background job queue. Work is stored in the database; Celery messages only wake workers."""
