"""Single sign-on. allauth speaks OpenID Connect and SAML; who then gets which account is decided here."""
