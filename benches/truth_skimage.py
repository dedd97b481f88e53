"""What `tweenpick evaluate truth --measures psnr,ssim --metrics none` is timed against.

    truth_skimage.py TRUTH RENDER... > truth.csv

The renders must hold the source's frames on even indices. It works on every core.
Needs: pip install av numpy opencv-python-headless scikit-image
"""

import csv
import os
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, cast

import av
import cv2
import numpy as np
from numpy.typing import NDArray
from skimage import metrics

Pictures = tuple[NDArray[Any], NDArray[Any]]
Rows = list[list[object]]


def inbetweens(path: str) -> Iterator[Pictures]:
    """The luma and the RGB of each odd frame."""
    with av.open(path) as container:
        container.streams.video[0].thread_type = "AUTO"
        for frame in islice(container.decode(video=0), 1, None, 2):
            plane = frame.planes[0]
            luma = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)
            yield luma[: frame.height, : frame.width], frame.to_ndarray(format="rgb24")


def measure(slot: int, truth: Pictures, candidates: dict[str, Pictures]) -> Rows:
    rows: Rows = []
    for name, (luma, rgb) in candidates.items():
        ssim = metrics.structural_similarity(
            truth[0].astype(np.float32),
            luma.astype(np.float32),
            gaussian_weights=True,
            use_sample_covariance=False,
            data_range=255,
        )
        rows.append([slot, name, cv2.PSNR(truth[0], luma), cv2.PSNR(truth[1], rgb), ssim])
    return rows


def main(paths: list[str]) -> None:
    cv2.setNumThreads(1)
    cores = len(os.sched_getaffinity(0))
    names = [Path(path).stem for path in paths[1:]]
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["slot", "candidate", "psnr_y", "psnr_rgb", "ssim"])
    pending: deque[Future[Rows]] = deque()
    with ThreadPoolExecutor(cores) as pool:
        for slot, (truth, *candidates) in enumerate(zip(*map(inbetweens, paths))):
            pending.append(pool.submit(measure, slot, truth, dict(zip(names, candidates))))
            if len(pending) > 2 * cores:
                out.writerows(pending.popleft().result())
        for job in pending:
            out.writerows(job.result())


if __name__ == "__main__":
    main(sys.argv[1:])
