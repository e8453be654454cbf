"""Telling people and programs of new appearances: webhooks, e-mail and chat."""
