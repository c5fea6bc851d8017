"""The parts of the running box that the routes use."""

from dataclasses import dataclass

from handsay.access.audience import Audience
from handsay.access.entrance import Entrance
from handsay.access.pairing import Pairing
from handsay.access.pin import OwnerPin
from handsay.conversation.alarm import Alarm
from handsay.conversation.exchange import Exchange
from handsay.conversation.history import History
from handsay.conversation.preferences import Preferring
from handsay.conversation.visits import Visits
from handsay.desk.switches import Switches
from handsay.events import Events
from handsay.health import Health
from handsay.packs import Shelf
from handsay.pipeline import Pipeline
from handsay.preview import Preview
from handsay.settings import Settings
from handsay.store.examples import ExampleTable
from handsay.teaching.tutor import Tutor


@dataclass(frozen=True)
class Box:
    settings: Settings
    events: Events
    health: Health
    preview: Preview
    pipeline: Pipeline
    switches: Switches
    history: History
    exchange: Exchange
    alarm: Alarm
    visits: Visits
    preferring: Preferring
    packs: Shelf
    examples: ExampleTable
    tutor: Tutor
    pin: OwnerPin
    pairing: Pairing
    audience: Audience
    entrance: Entrance
