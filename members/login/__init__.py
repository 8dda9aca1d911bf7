"""Logging in, as MKQ sets up allauth: mailed codes, passwords and second factors."""
