"""Time and peak memory of whole native commands, at a usual size and at ten times that: python growth.py RADIXEL"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SIZES = [(1080, 1920), (3456, 6000)]
#: Each takes one of the inputs that `write_inputs` makes.
COMMANDS = [
    "dft grey.npy -o out.npy",
    "color RGB2Lab rgb.npy -o out.npy",
    "filter --gaussian 7 rgb.npy -o out.npy",
    "diff --metric ssim rgb.npy other.npy",
    "register grey.npy grey.npy",
    "warp --rotate 10 rgb.npy -o out.npy",
    "resize 640x --interp pillow-bicubic rgb.npy -o out.npy",
    "preprocess 224x224 rgb.npy -o out.npy",
    "add-weighted other.npy rgb.npy -o out.npy",
    "morphology open 15 --shape ellipse grey.npy -o out.npy",
    "median 15 grey.npy -o out.npy",
    "bilateral 75 75 --diameter 9 rgb.npy -o out.npy",
    "clahe grey.npy -o out.npy",
    "stats rgb.npy",
    "canny 50 150 grey.npy -o out.npy",
    "objects mask.npy -o out.csv",
    "distance mask.npy -o out.npy",
    "match grey.npy template.npy",
    "corner-response grey.npy -o out.npy",
    "gaussian3d 2,2,2 volume.npy -o out.npy",
    "deconvolve volume.npy psf.npy --iterations 10 -o out.npy",
    "spectrogram signal.f32 -o out.npy",
]


def write_inputs(height: int, width: int) -> None:
    random = np.random.default_rng(0)
    rgb, other = random.integers(0, 256, (2, height, width, 3), np.uint8)
    grey = rgb[..., 0]
    arrays = {"rgb": rgb, "other": other, "grey": grey, "mask": grey // 200, "template": grey[:64, :64]}
    arrays |= {"volume": grey.reshape(-1, height // 8, width // 8).astype(np.uint16), "psf": np.ones((9, 9, 9), "f4")}
    for name, array in arrays.items():
        np.save(name, array)
    grey.astype("<f4").tofile("signal.f32")


def measure(program: Path, command: str) -> tuple[float, float]:
    """GNU time reports the peak, since a child of this process would inherit its own."""
    words = ["time", "--quiet", "--format=%M", "--output=peak", str(program), *command.split(), "--device=native"]
    start = time.perf_counter()
    if subprocess.run(words, stdout=subprocess.DEVNULL, check=False).returncode > 1:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, int(Path("peak").read_text()) / 1000


def main(program: Path) -> None:
    rows = {command: f"| `{command.replace('.npy', '').partition(' -o ')[0]}` |" for command in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for size in SIZES:
            write_inputs(*size)
            for command in COMMANDS:
                seconds, megabytes = min(measure(program, command) for _ in range(3))
                rows[command] += f" {seconds:.3f} | {megabytes:.0f} |"
    print(*rows.values(), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
