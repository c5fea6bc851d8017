"""Gives the capturing process fake webcams, in place of OpenCV's."""

import sys

if "handsay.camera.capture" in sys.orig_argv:
    import bench
    import cv2

    from handsay.camera import webcam

    class VideoCapture:
        def __init__(self, index):
            self._index, self._pictures = index, bench.pictures()
            self._format = None
            if self.isOpened():
                bench.tell("opened", camera=index)

        def isOpened(self):  # noqa: N802
            return self._index in bench.order("usb", [])

        def set(self, name, value):
            if name == cv2.CAP_PROP_FOURCC:
                self._format = value
            return True

        def read(self):
            picture = next(self._pictures)[..., ::-1].copy()
            if self._format is None:  # As OpenCV 4.11 does with a webcam that offers BGR24.
                picture = picture.reshape(1, -1)
            return (True, picture) if self.isOpened() else (False, None)

        def release(self):
            bench.misbehave("stop")

    cv2.VideoCapture, webcam.BY_IDENTITY = VideoCapture, bench.FOLDER / "by-id"
