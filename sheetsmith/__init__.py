"""The program around the bot: settings, assembly, the command line, start and stop, the log and the demo."""

__version__ = "3.0.0"
