"""Read the package's version, author, description and keywords from settings.ini."""

from configparser import ConfigParser
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class SettingsHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        parser = ConfigParser()
        parser.read(Path(self.root) / "settings.ini", encoding="utf-8")
        settings = parser["DEFAULT"]
        metadata["version"] = settings["version"]
        metadata["description"] = settings["description"]
        metadata["authors"] = [{"name": settings["author"]}]
        metadata["keywords"] = settings["keywords"].split()
