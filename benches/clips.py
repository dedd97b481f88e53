"""The inputs that compare.py times. Each is made once from the main clip, and kept."""

import shlex
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
X264 = "-c:v libx264 -preset veryfast -crf 18"


@dataclass
class Clip:
    """A source, then its renders."""

    paths: list[Path]

    def quoted(self) -> list[str]:
        return [shlex.quote(str(path)) for path in self.paths]

    def __str__(self) -> str:
        return " ".join(self.quoted())

    def with_renders(self, count: int) -> "Clip":
        return Clip([self.paths[0], *islice(cycle(self.paths[1:]), count)])


class Clips:
    def __init__(self, folder: Path, given: Path | None) -> None:
        home = (given or ROOT / "sample_videos").resolve()
        self.folder = folder / f"{zlib.crc32(bytes(home)):08x}"
        renders = home.glob("*.mp4") if given else home.glob("renders/*.mp4")
        self.main = Clip([home / "source.mp4", *sorted(path for path in renders if path.stem != "source")])
        if not given:
            self.main = self.converted("1080p", 47, f"-s 1920x1080 {X264}")

    def converted(self, name: str, frames: int, arguments: str, file: str = "video.mp4") -> Clip:
        """The first `frames` source frames of the main clip, and the renders of those."""
        paths = []
        for index, original in enumerate(self.main.paths):
            count = 2 * frames - 1 if index else frames
            paths.append(self.made(f"{name}-{index}", original, "", f"-frames:v {count} {arguments}", file))
        return Clip(paths)

    def made(self, name: str, original: Path, before: str, after: str, file: str) -> Path:
        folder = self.folder / name
        if not (folder / "done").exists():
            folder.mkdir(parents=True, exist_ok=True)
            command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *before.split(), "-i", str(original), "-an"]
            subprocess.run([*command, *after.split(), str(folder / file)], check=True)
            (folder / "done").touch()
        return folder / file

    def short(self) -> Clip:
        return self.converted("short", 24, X264)

    def others(self) -> Iterator[tuple[str, Clip]]:
        yield "360p", self.converted("360p", 100, f"-s 640x360 {X264}")
        yield "10 bits, 24 frames", self.converted("deep", 24, f"-pix_fmt yuv420p10le {X264}")
        yield "one render", self.main.with_renders(1)
        yield "eight renders, 24 frames", self.short().with_renders(8)
        yield "4K, five renders, 24 frames", self.converted("4k", 24, f"-s 3840x2160 {X264}").with_renders(5)
        yield "PNG sequences, 12 frames", self.converted("png", 12, "-compression_level 1", "%04d.png")

    def tiny(self, frames: int) -> Clip:
        """Twenty source frames over and over."""
        paths = []
        for index, original in enumerate(self.main.paths):
            factor = 2 if index else 1
            loop = self.made(f"loop-{index}", original, "", f"-frames:v {20 * factor} -s 160x90 {X264}", "video.mp4")
            count = f"-frames:v {frames * factor} -c copy"
            paths.append(self.made(f"tiny-{frames}-{index}", loop, "-stream_loop -1", count, "video.mp4"))
        return Clip(paths)

    def triplet(self) -> Clip:
        """A, C and one candidate."""
        source, render = self.converted("png", 12, "-compression_level 1", "%04d.png").paths[:2]
        return Clip([source.with_name("0001.png"), source.with_name("0002.png"), render.with_name("0002.png")])
