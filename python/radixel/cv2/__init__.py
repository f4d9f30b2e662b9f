"""OpenCV's functions, with its names, arguments and results. It never calls OpenCV.

Each also takes `radixel.Array`s and PyTorch's and CuPy's arrays, and can be part of a fused function.
`docs/opencv.md` lists where radixel differs on purpose.
"""

from typing import TYPE_CHECKING

from .._core import Error
from . import dnn as dnn
from ._arithmetic import PSNR as PSNR
from ._arithmetic import absdiff as absdiff
from ._arithmetic import add as add
from ._arithmetic import divide as divide
from ._arithmetic import multiply as multiply
from ._arithmetic import subtract as subtract
from ._arithmetic import threshold as threshold
from ._color import cvtColor as cvtColor
from ._color import cvtColorTwoPlane as cvtColorTwoPlane
from ._color import demosaicing as demosaicing
from ._color import extractChannel as extractChannel
from ._color import merge as merge
from ._color import mixChannels as mixChannels
from ._color import split as split
from ._color_codes import *
from ._constants import *
from ._contours import approxPolyDP as approxPolyDP
from ._contours import arcLength as arcLength
from ._contours import boundingRect as boundingRect
from ._contours import boxPoints as boxPoints
from ._contours import contourArea as contourArea
from ._contours import convexHull as convexHull
from ._contours import findContours as findContours
from ._contours import minAreaRect as minAreaRect
from ._contours import minEnclosingCircle as minEnclosingCircle
from ._contours import pointPolygonTest as pointPolygonTest
from ._drawing import circle as circle
from ._drawing import drawContours as drawContours
from ._drawing import ellipse as ellipse
from ._drawing import fillConvexPoly as fillConvexPoly
from ._drawing import fillPoly as fillPoly
from ._drawing import getTextSize as getTextSize
from ._drawing import line as line
from ._drawing import polylines as polylines
from ._drawing import putText as putText
from ._drawing import rectangle as rectangle
from ._features import cornerHarris as cornerHarris
from ._features import cornerMinEigenVal as cornerMinEigenVal
from ._features import findNonZero as findNonZero
from ._features import goodFeaturesToTrack as goodFeaturesToTrack
from ._features import goodFeaturesToTrackWithQuality as goodFeaturesToTrackWithQuality
from ._features import matchTemplate as matchTemplate
from ._files import imdecode as imdecode
from ._files import imencode as imencode
from ._files import imread as imread
from ._files import imwrite as imwrite
from ._filters import GaussianBlur as GaussianBlur
from ._filters import Laplacian as Laplacian
from ._filters import Scharr as Scharr
from ._filters import Sobel as Sobel
from ._filters import blur as blur
from ._filters import boxFilter as boxFilter
from ._filters import filter2D as filter2D
from ._filters import integral as integral
from ._filters import integral2 as integral2
from ._filters import sepFilter2D as sepFilter2D
from ._geometry import copyMakeBorder as copyMakeBorder
from ._geometry import flip as flip
from ._geometry import hconcat as hconcat
from ._geometry import pyrDown as pyrDown
from ._geometry import pyrUp as pyrUp
from ._geometry import resize as resize
from ._geometry import rotate as rotate
from ._geometry import transpose as transpose
from ._geometry import vconcat as vconcat
from ._histograms import CLAHE as CLAHE
from ._histograms import calcBackProject as calcBackProject
from ._histograms import calcHist as calcHist
from ._histograms import compareHist as compareHist
from ._histograms import createCLAHE as createCLAHE
from ._histograms import equalizeHist as equalizeHist
from ._kernels import createHanningWindow as createHanningWindow
from ._kernels import getDerivKernels as getDerivKernels
from ._kernels import getGaussianKernel as getGaussianKernel
from ._logic import bitwise_and as bitwise_and
from ._logic import bitwise_not as bitwise_not
from ._logic import bitwise_or as bitwise_or
from ._logic import bitwise_xor as bitwise_xor
from ._logic import compare as compare
from ._logic import copyTo as copyTo
from ._logic import inRange as inRange
from ._logic import max as max
from ._logic import min as min
from ._matrices import findHomography as findHomography
from ._matrices import getAffineTransform as getAffineTransform
from ._matrices import getPerspectiveTransform as getPerspectiveTransform
from ._matrices import getRotationMatrix2D as getRotationMatrix2D
from ._matrices import invertAffineTransform as invertAffineTransform
from ._objects import Canny as Canny
from ._objects import connectedComponents as connectedComponents
from ._objects import connectedComponentsWithAlgorithm as connectedComponentsWithAlgorithm
from ._objects import connectedComponentsWithStats as connectedComponentsWithStats
from ._objects import connectedComponentsWithStatsWithAlgorithm as connectedComponentsWithStatsWithAlgorithm
from ._objects import distanceTransform as distanceTransform
from ._other_constants import *
from ._ranks import adaptiveThreshold as adaptiveThreshold
from ._ranks import bilateralFilter as bilateralFilter
from ._ranks import dilate as dilate
from ._ranks import erode as erode
from ._ranks import getStructuringElement as getStructuringElement
from ._ranks import medianBlur as medianBlur
from ._ranks import morphologyEx as morphologyEx
from ._settings import getNumThreads as getNumThreads
from ._settings import setNumThreads as setNumThreads
from ._spectra import dct as dct
from ._spectra import dft as dft
from ._spectra import divSpectrums as divSpectrums
from ._spectra import getOptimalDFTSize as getOptimalDFTSize
from ._spectra import idct as idct
from ._spectra import idft as idft
from ._spectra import magnitude as magnitude
from ._spectra import mulSpectrums as mulSpectrums
from ._spectra import phase as phase
from ._spectra import phaseCorrelate as phaseCorrelate
from ._statistics import countNonZero as countNonZero
from ._statistics import hasNonZero as hasNonZero
from ._statistics import mean as mean
from ._statistics import meanStdDev as meanStdDev
from ._statistics import minMaxLoc as minMaxLoc
from ._statistics import moments as moments
from ._statistics import norm as norm
from ._statistics import normalize as normalize
from ._statistics import reduce as reduce
from ._statistics import sumElems as sumElems
from ._values import LUT as LUT
from ._values import accumulateWeighted as accumulateWeighted
from ._values import addWeighted as addWeighted
from ._values import applyColorMap as applyColorMap
from ._values import cartToPolar as cartToPolar
from ._values import convertScaleAbs as convertScaleAbs
from ._values import exp as exp
from ._values import log as log
from ._values import perspectiveTransform as perspectiveTransform
from ._values import polarToCart as polarToCart
from ._values import pow as pow
from ._values import sqrt as sqrt
from ._values import transform as transform
from ._warps import initUndistortRectifyMap as initUndistortRectifyMap
from ._warps import remap as remap
from ._warps import undistort as undistort
from ._warps import warpAffine as warpAffine
from ._warps import warpPerspective as warpPerspective
from ._warps import warpPolar as warpPolar

error = Error

if not TYPE_CHECKING:

    def __getattr__(name: str) -> None:
        raise AttributeError(
            f"radixel.cv2 has no `{name}`: it lacks that part of OpenCV. Both can be imported together"
        )
