"""A call for a caregiver."""

from dataclasses import dataclass
from enum import StrEnum

CALL = "CALL"
"""The label of the call button, on screen or on a pin, and of the signer's own call sign."""


class Tier(StrEnum):
    REQUEST = "request"
    EMERGENCY = "emergency"


class AlertState(StrEnum):
    ASKING = "asking"
    """The sign was doubtful, and the signer is being asked. Only a desk may show it."""
    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Alert:
    id: int
    tier: Tier
    label: str
    state: AlertState
    time: float
    """Seconds since 1970."""
    possible: bool = False
    """It was doubtful, and the signer has not confirmed it."""
    count: int = 1
    """How often it was raised before it ended."""
    acknowledged_by: str = ""
    saved: bool = True

    @property
    def ended(self) -> bool:
        return self.state in (AlertState.ACKNOWLEDGED, AlertState.CANCELLED)


@dataclass(frozen=True)
class Alerts:
    """Standing: those that have not ended and those that have just ended, oldest first."""

    alerts: tuple[Alert, ...] = ()

    @property
    def raised(self) -> tuple[Alert, ...]:
        """Those that caregivers are told of."""
        return tuple(alert for alert in self.alerts if alert.state is not AlertState.ASKING)

    @property
    def emergency(self) -> bool:
        return any(a.tier is Tier.EMERGENCY and a.state is AlertState.OPEN for a in self.alerts)
