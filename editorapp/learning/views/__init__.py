"""The admin's pages for models and retraining."""
