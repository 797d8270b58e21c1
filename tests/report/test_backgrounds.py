import base64
import io

import numpy as np
from PIL import Image

from threecoin.report.stage.backgrounds import painted, shaded


def pixels(background):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(background.address.split(",")[1]))))


def test_the_first_row_of_cells_is_the_bottom_of_the_image():
    image = pixels(painted(np.array([[0, 1, 1], [1, 1, -1]]), ["#ff000080", "#00ff00ff", "#01020304"]))
    assert image.tolist() == [
        [[0, 255, 0, 255], [0, 255, 0, 255], [1, 2, 3, 4]],
        [[255, 0, 0, 128], [0, 255, 0, 255], [0, 255, 0, 255]],
    ]


def test_contours_keep_the_axes():
    alpha = pixels(shaded(np.array([[0, 0.5, 1], [0, 0.5, 1]]), "#000000", "", contours=True))[..., 3]
    assert (alpha == alpha[0]).all()
    assert (np.diff(alpha[0].astype(int)) >= 0).all()
    assert alpha[0, 0] < alpha[0, -1]
