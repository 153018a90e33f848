"""Reaching a server that an admin has named: a feed to poll, or the receiver of a webhook."""
