"""From texts to numbers: hashed pieces of words, and sentence embeddings."""

import os
from pathlib import Path

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

Embed = bool | str | os.PathLike[str] | None


def model_name(embed: Embed) -> str | None:
    """The model on Hugging Face, or the folder, that an `embed=` option stands for."""
    if embed is None or isinstance(embed, bool):
        return DEFAULT_MODEL if embed else None
    if not isinstance(embed, str | os.PathLike):
        raise ValueError(f"embed is {embed!r}: give True, or a model's name or folder.")
    folder = Path(embed).expanduser()
    return str(folder.resolve()) if folder.is_dir() else str(embed)
