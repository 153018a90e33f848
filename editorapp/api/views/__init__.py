"""The views. The docstring of a call is published in the OpenAPI document."""
