"""The explorer: a local page, and the JSON API behind it. It contains no analysis code."""

from lexprism.web.app import create_app
from lexprism.web.server import Server
from lexprism.web.workspace import Workspace

__all__ = ["Server", "Workspace", "create_app"]
