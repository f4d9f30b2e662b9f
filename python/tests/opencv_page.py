"""The table of docs/opencv.md: from the package's functions, their docstrings, and the tolerances of their tests."""

import inspect
import re

from cases import CASES

import radixel as rx

HEADING = "## Functions\n"
MODULES = {"": rx.cv2, "dnn.": rx.cv2.dnn}
FUNCTIONS = {
    prefix + name: value
    for prefix, module in MODULES.items()
    for name, value in vars(module).items()
    if inspect.isfunction(value) and name[0] != "_" and (not prefix or name.startswith("blob"))
}

#: For each page, what stands for some functions in Rust. A `*` is the function's own name.
RUST = {
    "color": {"cvtColor cvtColorTwoPlane demosaicing": "CvtColor"},
    "convolve": {"phaseCorrelate": "PhaseCorrelate"},
    "dft": {
        "dft": "Dft::forward",
        "idft": "Dft::inverse",
        "dct idct": "Dct",
        "mulSpectrums": "MulSpectrums",
        "divSpectrums": "DivSpectrums",
        "magnitude": "Magnitude",
        "phase": "Phase",
        "getOptimalDFTSize": "optimal_dft_size",
    },
    "diff": {"PSNR": "BuiltIn::PSNR"},
    "features": {
        "matchTemplate": "MatchTemplate",
        "cornerHarris": "CornerResponse::harris",
        "cornerMinEigenVal": "CornerResponse::min_eigenvalue",
        "goodFeaturesToTrack goodFeaturesToTrackWithQuality": "Peaks",
        "findNonZero": "NonZero",
    },
    "files": {"imread imdecode": "Reader", "imwrite imencode": "Writer"},
    "filter": {
        "filter2D Laplacian": "Filter::filter2d",
        "sepFilter2D Scharr": "Filter::sep_filter2d",
        "GaussianBlur": "Filter::gaussian_blur",
        "Sobel": "Filter::sobel",
        "blur boxFilter": "Filter::box_filter",
    },
    "geometry": {
        "resize": "Resize",
        "pyrDown": "Pyramid::down",
        "pyrUp": "Pyramid::up",
        "warpAffine": "Warp::affine",
        "warpPerspective": "Warp::perspective",
        "remap": "Remap",
        "warpPolar": "WarpPolar",
        "undistort": "Undistort",
        "initUndistortRectifyMap": "Undistort::sources",
        "getRotationMatrix2D": "geometry::rotation_matrix",
        "getAffineTransform": "geometry::affine_transform",
        "getPerspectiveTransform": "geometry::perspective_transform",
        "invertAffineTransform": "geometry::invert_affine",
        "findHomography": "geometry::find_homography",
        "dnn.blobFromImage dnn.blobFromImages": "Preprocess",
    },
    "morphology": {
        "erode dilate": "Morphology::*",
        "morphologyEx": "Morphology",
        "getStructuringElement": "StructuringElement",
        "medianBlur": "Median",
        "bilateralFilter": "Bilateral",
        "adaptiveThreshold": "AdaptiveThreshold",
    },
    "objects": {
        "Canny": "Canny",
        "connectedComponents connectedComponentsWithAlgorithm": "Label",
        "connectedComponentsWithStats connectedComponentsWithStatsWithAlgorithm": "MeasureLabels",
        "distanceTransform": "Distance",
    },
    "pixels": {
        "add subtract multiply divide absdiff min max": "Arithmetic::*",
        "compare": "Arithmetic::greater",
        "addWeighted": "AddWeighted",
        "accumulateWeighted": "AddWeighted::running_average",
        "convertScaleAbs": "Convert::absolute",
        "sqrt pow exp log": "Math::*",
        "cartToPolar": "CartToPolar",
        "polarToCart": "PolarToCart",
        "bitwise_and bitwise_or bitwise_xor bitwise_not": "Bitwise",
        "threshold": "Threshold",
        "inRange": "InRange",
        "LUT": "Lut",
        "applyColorMap": "ColorMap",
        "transform perspectiveTransform": "Transform",
        "copyTo": "Select",
        "flip": "Flip",
        "rotate": "Rotate",
        "split": "Split",
        "merge": "Merge",
        "mixChannels extractChannel": "MixChannels",
        "hconcat vconcat": "Concat",
        "copyMakeBorder": "Pad",
    },
    "shapes": {
        "findContours": "Contours",
        "contourArea": "area",
        "arcLength": "arc_length",
        "boundingRect": "bounding_rect",
        "approxPolyDP": "simplify_polygon",
        "convexHull": "convex_hull",
        "minAreaRect": "min_area_rect",
        "boxPoints": "RotatedRect::corners",
        "minEnclosingCircle": "min_enclosing_circle",
        "pointPolygonTest": "signed_distance",
        "line rectangle circle ellipse": "Pen::*",
        "polylines": "Pen::polyline",
        "drawContours": "Pen::polygon",
        "fillPoly": "Pen::fill_polygons",
        "fillConvexPoly": "Pen::fill_convex",
        "putText": "Pen::text",
        "getTextSize": "Font::measure",
    },
    "statistics": {
        "sumElems": "Reduce::sum",
        "mean norm": "Reduce::*",
        "meanStdDev": "Reduce::mean_std_dev",
        "countNonZero hasNonZero": "Reduce::count_non_zero",
        "minMaxLoc": "Reduce::min_max",
        "reduce": "Reduce::each_row",
        "moments": "Moments",
        "normalize": "Normalize",
        "calcHist": "Histogram",
        "calcBackProject": "BackProject",
        "compareHist": "CompareHist",
        "equalizeHist": "Equalize",
        "createCLAHE": "Clahe",
    },
    "sums": {"integral integral2": "Integral", "transpose": "Transpose"},
}
IN_RUST = {
    name: (item.replace("*", name), page)
    for page, items in RUST.items()
    for names, item in items.items()
    for name in names.split()
}

#: What the tests outside `CASES` hold a function to.
AGREEMENT = {
    name: words
    for names, words in {
        "accumulateWeighted mixChannels createCLAHE findContours boundingRect approxPolyDP convexHull": "equal",
        "line rectangle circle ellipse polylines fillPoly fillConvexPoly drawContours": "equal",
        "imread imdecode imwrite imencode": "[by format](files.md)",
        "cvtColor demosaicing": "equal or ±1, [by code](color.md)",
        "contourArea arcLength": "1e-6",
        "pointPolygonTest": "1e-5",
        "minAreaRect boxPoints minEnclosingCircle dnn.blobFromImage dnn.blobFromImages": "1e-4",
        "moments": "1e-7; of a contour, 1e-3",
        "findHomography": "0.01 pixel",
        "putText getTextSize": "the size, to 10%",
        "getNumThreads setNumThreads": "",
    }.items()
    for name in names.split()
}


def agreement(name):
    if name in AGREEMENT:
        return AGREEMENT[name]
    cases = [case for case in CASES if case.name == name and case.module[0] is rx.cv2]
    levels, share = max(case.levels for case in cases), max(case.share for case in cases)
    integers = f"±{levels}" if levels else "equal"
    return f"{integers}; {share:.0e}".replace("e-0", "e-") if share or levels else integers


def row(name):
    item, page = IN_RUST.get(name, (None, None))
    difference = re.search(r"^Unlike in OpenCV, (.*)\.$", inspect.getdoc(FUNCTIONS[name]), re.MULTILINE | re.DOTALL)
    words = " ".join(difference[1].split()) if difference else ""
    return f"| `{name}` | {f'[`{item}`]({page}.md)' if item else ''} | {agreement(name)} | {words} |\n"


def section():
    return (
        f"{HEADING}\nThis table is generated. The agreement is what the tests allow beside OpenCV 5 without IPP: for integer\n"
        "results, and then for floats, as a share of the largest.\n\n"
        "| `radixel.cv2` | in Rust | agreement | unlike in OpenCV |\n|---|---|---|---|\n"
    ) + "".join(map(row, sorted(FUNCTIONS, key=str.lower)))
