"""The library's errors."""


class Error(Exception):
    """The base of dogm's own errors."""


class ConfigError(Error, ValueError):
    """A setting is unknown, of the wrong type or out of range."""


class InputError(Error, ValueError):
    """An input was refused. A tracker is as it was before the call."""


class DeviceError(Error, RuntimeError):
    """The GPU is absent, too old, out of memory or failing."""
