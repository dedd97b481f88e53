"""Times whole tweenpick processes beside their alternatives, and prints the table in docs/performance.md.

Contestants take turns, and each one's best wall time counts. Memory is the peak resident size.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clips import ROOT, Clip, Clips

TWEENPICK = shlex.quote(str(ROOT / "target/release/tweenpick")) + " --quiet"
FFMPEG = "ffmpeg -v error -nostdin -y"
X264 = "-an -c:v libx264 -crf 16 -vsync passthrough out.mp4"
PYTHON = shlex.quote(sys.executable)


@dataclass
class Row:
    """A job, and what it is compared with."""

    job: str
    command: str
    rival: str
    rival_command: str


@dataclass(order=True)
class Timing:
    seconds: float
    megabytes: float


def measure(command: str, folder: Path) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(["bash", "-c", command], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr is not None
    said = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command}\n{said}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def decoding(clip: Clip, encode: str = "") -> str:
    """FFmpeg decoding every input, and encoding the first render if `encode` says how."""
    inputs = " ".join(f"-i {path}" for path in clip.quoted())
    others = " ".join(f"-map {index}:v" for index in range(len(clip.quoted())) if not (encode and index == 1))
    return f"{FFMPEG} {inputs} {'-map 1:v ' + encode if encode else ''} {others} -vsync passthrough -f null -"


def weaving(clip: Clip) -> str:
    """As `decoding`, but x264 gets the source's frames and the first render's inbetweens in turn, as it does from us."""
    inputs = " ".join(f"-i {path}" for path in clip.quoted())
    weave = shlex.quote("[1:v]select='mod(n,2)'[odd];[0:v][odd]interleave")
    others = " ".join(f"-map {index}:v" for index in range(2, len(clip.quoted())))
    return f"{FFMPEG} {inputs} -filter_complex {weave} {X264} {others} -vsync passthrough -f null -"


def rows(clips: Clips, baseline: Path | None) -> Iterator[Row]:
    clip = clips.main
    score, assemble = f"{TWEENPICK} score {clip}", f"{TWEENPICK} assemble -y {clip}"
    x264 = decoding(clip, X264)
    if baseline:
        opencv = f"{PYTHON} {shlex.quote(str(baseline.resolve()))} videos {clip}"
        yield Row("`score --metric bda-fmis`", f"{score} --metric bda-fmis", "OpenCV script", opencv)
        yield Row("`score`", score, "OpenCV script", opencv)
    yield Row("`score --metric bda-fmis`", f"{score} --metric bda-fmis", "decoding", decoding(clip))
    yield Row("`score`", score, "decoding", decoding(clip))
    yield Row("`align`", f"{TWEENPICK} align {clip}", "decoding", decoding(clip))
    yield Row("`score --report x.html`", f"{score} -y --report out.html", "`score`", score)
    yield Row("`assemble`", f"{assemble} -o out.mp4", "decoding and x264", x264)
    yield Row("`assemble`", f"{assemble} -o out.mp4", "decoding and x264, woven", weaving(clip))
    library = f"rm -f out.mp4; {shlex.quote(str(ROOT / 'target/release/examples/best_of'))} out.mp4 {clip}"
    yield Row("The same through the library", library, "decoding and x264", x264)
    yield Row("`assemble --fuse`", f"{assemble} --fuse -o out.mp4", "decoding and x264", x264)
    ffv1 = decoding(clip, "-c:v ffv1 -level 3 -g 1 out.mkv")
    yield Row("`assemble --codec ffv1`", f"{assemble} --codec ffv1 -o out.mkv", "decoding and FFV1", ffv1)

    short = clips.short()
    source = short.quoted()[0]
    minterpolate = f"{FFMPEG} -i {source} -vf minterpolate=fps=24:mc_mode=aobmc:vsbmc=1 -f yuv4mpegpipe -"
    yield Row("No renders, 24 frames to Y4M", f"{TWEENPICK} assemble {source} -o -", "minterpolate", minterpolate)
    videos = " ".join(short.quoted()[1:])
    truth = f"{TWEENPICK} evaluate truth {videos} --measures psnr,ssim --metrics none"
    script = f"{PYTHON} {shlex.quote(str(ROOT / 'benches/truth_skimage.py'))} {videos}"
    yield Row("`evaluate truth`, PSNR and SSIM, 24 frames", truth, "scikit-image script", script)

    for name, other in clips.others():
        yield Row(f"`score`, {name}", f"{TWEENPICK} score {other}", "decoding", decoding(other))
    few, many = (f"{TWEENPICK} assemble -y {clips.tiny(frames)} -o out.mp4 -r out.csv" for frames in (5_000, 50_000))
    yield Row("`assemble`, 50,000 frames of 160×90", many, "5,000 frames", few)
    stills = clips.triplet()
    rank = f"{TWEENPICK} rank {stills} --metric bda-fmis"
    if baseline:
        a, c, b = stills.quoted()
        opencv = f"{PYTHON} {shlex.quote(str(baseline.resolve()))} frames {a} {b} {c}"
        yield Row("`rank --metric bda-fmis`, one PNG triplet", rank, "OpenCV script", opencv)
    yield Row("`rank`, one PNG triplet", f"{TWEENPICK} rank {stills}", "decoding", decoding(stills))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="a folder of source.mp4 and 2x renders; default: our sample at 1080p")
    parser.add_argument("--baseline", type=Path, help="a script on OpenCV with `videos` and `frames` commands")
    parser.add_argument("--only", default="", help="time only the jobs that match this pattern")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    folder = ROOT / "target/compare"
    table = [
        row for row in rows(Clips(folder, arguments.clip), arguments.baseline) if re.search(arguments.only, row.job)
    ]
    commands = list(dict.fromkeys(command for row in table for command in (row.command, row.rival_command)))
    rounds = [{command: measure(command, folder) for command in commands} for _ in range(arguments.runs)]
    print("| Job | Seconds | MB | Beside | Seconds | MB | Time against it |\n|---|--:|--:|---|--:|--:|--:|")
    for row in table:
        own, rival = (min(timings[command] for timings in rounds) for command in (row.command, row.rival_command))
        figures = [f"{timing.seconds:.2f} | {timing.megabytes:.0f}" for timing in (own, rival)]
        print(f"| {row.job} | {figures[0]} | {row.rival} | {figures[1]} | {own.seconds / rival.seconds:.2f}× |")


if __name__ == "__main__":
    main()
