from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):
    """Puts hashed names into `import` statements too, so that modules can be cached for ever."""

    support_js_module_import_aggregation = True
