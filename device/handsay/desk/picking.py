"""Lets fingers held up settle a doubtful sign, or answer whether to raise an alert."""

from collections.abc import Callable

from handsay.body.pose import Pose
from handsay.conversation.alarm import Alarm
from handsay.conversation.conversation import Conversation
from handsay.desk.fingers import FingerPick
from handsay.reading.tokens import Kind, MotionState

LOWERING_SECONDS = 1.0
"""After a pick, the hand on its way down is not read."""


class Picking:
    def __init__(
        self, conversation: Conversation, alarm: Alarm, choose: Callable[[float, str], None]
    ) -> None:
        self._conversation, self._alarm, self._choose = conversation, alarm, choose
        self._fingers = FingerPick()
        self._held_at: float | None = None
        """When the hand that picked was last held up."""

    def follow(self, pose: Pose, state: MotionState) -> bool:
        """Whether the hand is busy with a pick, and so is not signing."""
        conversation, questions = self._conversation, self._alarm.questions()
        # Letters are fingers held up too, so a doubtful spelling is settled by a tap.
        doubt = any(t.kind is Kind.SIGN and not t.sure for t in conversation.tokens[-1:])
        choice = conversation.choice if doubt else None
        labels = choice.labels if choice else ()
        number = self._fingers.follow(pose, state, bool(questions or choice)) or 0
        if questions and number in (1, 2):
            self._held_at = pose.time
            self._alarm.answer_questions(yes=number == 1)
            if number == 1 and choice and questions[-1].label in labels:
                self._choose(choice.start, questions[-1].label)
        elif choice and not questions and 0 < number <= len(labels):
            self._held_at = pose.time
            self._choose(choice.start, labels[number - 1])
        if self._held_at is None:
            return False
        if state is MotionState.HOLDING:
            self._held_at = pose.time
        elif state.hands_down or pose.time - self._held_at > LOWERING_SECONDS:
            self._held_at = None
        return True
