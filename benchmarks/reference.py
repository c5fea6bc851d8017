"""Runs MediaPipe Hands on frames from standard input. Needs the reference environment.

Each request is a JSON line, `[frames, height, width]`, then that many RGB frames as raw bytes.
Each answer is a JSON line with the CPU seconds spent, over all threads, and each frame's hands.
"""

import json
import sys
import time

import mediapipe
import numpy as np


def main() -> None:
    requests = sys.stdin.buffer
    while header := requests.readline():
        count, height, width = json.loads(header)
        pixels = np.frombuffer(requests.read(count * height * width * 3), np.uint8)
        frames = pixels.reshape(count, height, width, 3)
        with mediapipe.solutions.hands.Hands(model_complexity=1, max_num_hands=2) as hands:
            # The networks load in the background; a blank frame keeps that out of the timing.
            hands.process(np.zeros_like(frames[0]))
            start = time.process_time()
            results = [hands.process(frame).multi_hand_landmarks or [] for frame in frames]
            seconds = time.process_time() - start
        aspect = width / height
        points = [
            [[(p.x * aspect, p.y, p.z * aspect) for p in hand.landmark] for hand in found[:2]]
            for found in results
        ]
        print(json.dumps({"seconds": seconds, "hands": points}), flush=True)


if __name__ == "__main__":
    main()
