"""The one place that knows earlier formats. A run is migrated in memory as it is opened, so that it may be
read-only. Its manifest is stored in today's format by the first command that writes to it.
"""
