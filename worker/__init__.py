"""The Celery application, whose tasks run the jobs of `app`."""
