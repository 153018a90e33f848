"""What runs inside Celery's processes, and how they are started."""
