"""Events and messages as the API gives them."""

from dataclasses import asdict
from typing import Any

from handsay.conversation.message import Draft, Message
from handsay.conversation.token_json import token_to_json
from handsay.health import Checkup
from handsay.lights import Lamp

Json = dict[str, Any]


def message_to_json(message: Message) -> Json:
    return {**vars(message), "tokens": list(map(token_to_json, message.tokens))}


def event_to_json(event: object) -> tuple[str, Json] | None:
    """An event's public name and data, if it has any."""
    match event:
        case Message():
            return "message", message_to_json(event)
        case Draft():
            return "draft", {
                **vars(event),
                "tokens": list(map(token_to_json, event.tokens)),
                "forming": list(map(token_to_json, event.forming)),
            }
        case Lamp():
            return "lamp", asdict(event)
        case Checkup():
            return "health", asdict(event)
    return None
