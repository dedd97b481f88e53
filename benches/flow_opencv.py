"""OpenCV's DIS presets, on one thread, on the scenes that `cargo bench --bench flow` left behind.

Usage: flow_opencv.py [FOLDER]. Needs numpy and opencv-python-headless.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

WIDTH, HEIGHT = 480, 270
SPEEDS = 3
SEARCHES = {
    "ultrafast": (cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST, 2),
    "fast": (cv2.DISOPTICAL_FLOW_PRESET_FAST, 2),
    "medium": (cv2.DISOPTICAL_FLOW_PRESET_MEDIUM, 1),
    "medium, level 0": (cv2.DISOPTICAL_FLOW_PRESET_MEDIUM, 0),
}


def measure(scene: Path, preset: int, level: int) -> tuple[float, float]:
    """The mean endpoint error in pixels, and the best time in milliseconds."""
    data = scene.read_bytes()
    first, second = np.frombuffer(data, np.uint8, 2 * WIDTH * HEIGHT).reshape(2, HEIGHT, WIDTH)
    truth = np.frombuffer(data, np.float32, offset=2 * WIDTH * HEIGHT).reshape(2, HEIGHT, WIDTH)
    search = cv2.DISOpticalFlow.create(preset)
    search.setFinestScale(level)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        flow = search.calc(first, second, np.empty(0, np.float32))
        times.append(time.perf_counter() - start)
    return float(np.hypot(flow[..., 0] - truth[0], flow[..., 1] - truth[1]).mean()), 1e3 * min(times)


def main() -> None:
    """Prints a table like that of the Rust benchmark."""
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "target/tmp/flow")
    scenes = sorted(folder.glob("*.bin"))
    if not scenes:
        sys.exit(f"{folder}: no scenes; run `cargo bench --bench flow` first")
    cv2.setNumThreads(1)
    print(f"{'search':20}{'slow':>8}{'medium':>8}{'fast':>8}{'error':>8}{'ms':>8}")
    for name, (preset, level) in SEARCHES.items():
        errors, times = np.array([measure(scene, preset, level) for scene in scenes]).T
        figures = [*errors.reshape(SPEEDS, -1).mean(axis=1), errors.mean()]
        print(f"{name:20}" + "".join(f"{figure:8.3f}" for figure in figures) + f"{times.mean():8.2f}")


if __name__ == "__main__":
    main()
