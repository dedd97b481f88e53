//! ORB keypoints, as OpenCV computes them.
