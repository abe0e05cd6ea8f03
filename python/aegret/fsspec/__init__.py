"""An fsspec file system that encrypts what it keeps in another."""

from ._filesystem import AegretFileSystem

__all__ = ["AegretFileSystem"]
