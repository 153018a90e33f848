"""Signing in, passwords, and the admin's pages for people."""
