"""The entities that Home Assistant makes for a box."""

from importlib.metadata import version
from typing import Any

from handsay.broker.topics import Topics

ALERT_EVENTS = ["emergency", "request", "acknowledged", "cancelled"]
MESSAGE_EVENTS = ["message", "retracted", "reply"]


def discovery(topics: Topics) -> dict[str, dict[str, Any]]:
    """Each entity's configuration, by its topic."""

    def flag(field: str, **more: str) -> tuple[str, dict[str, Any]]:
        template = f"{{{{ 'ON' if value_json.{field} else 'OFF' }}}}"
        return "binary_sensor", {
            "state_topic": topics.own("state"),
            "value_template": template,
            **more,
        }

    entities = {
        "emergency": flag("emergencies", device_class="safety"),
        "request": flag("requests", icon="mdi:hand-wave"),
        "problem": flag("failing", device_class="problem"),
        # A sensor's state would cut a message off at 255 characters.
        "message": ("event", {"state_topic": topics.own("message"), "event_types": MESSAGE_EVENTS}),
        "alert": ("event", {"state_topic": topics.own("alert"), "event_types": ALERT_EVENTS}),
        "reply": (
            "notify",
            {
                "command_topic": topics.own("reply"),
                "command_template": "{{ {'text': value | string} | to_json }}",
            },
        ),
        "acknowledge": (
            "button",
            {"command_topic": topics.own("acknowledge"), "payload_press": "{}"},
        ),
    }
    device, release = f"handsay-{topics.id}", version("handsay")
    return {
        f"{topics.discovery_prefix}/{platform}/{device}/{name}/config": {
            "name": name.capitalize(),
            "unique_id": f"{device}-{name}",
            "availability_topic": topics.own("availability"),
            "qos": 1,
            "device": {"identifiers": [device], "name": topics.box, "model": "handsay"},
            "origin": {"name": "handsay", "sw_version": release},
            **particulars,
        }
        for name, (platform, particulars) in entities.items()
    }
