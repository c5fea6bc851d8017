"""The daemon's real graph in this process. The test is its camera, and its clock."""

import http.client
import json
import secrets
import socket
import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from types import SimpleNamespace

import numpy as np

from appliance.running import PATIENCE_SECONDS, events_in
from handsay.landmarks import Landmarks, absent
from handsay.reading.tokens import Alternative, Kind, Mode, MotionState, Reading, Token
from handsay.settings import BoxSettings, Profile, Settings, WebSettings
from handsay.store.devices import Role
from handsay_cli.daemon import assembled, serving

PIN = "4821"
FACE = np.array([0.67, 0.25, 0.2], np.float32)


def free_port():
    """Below the range that clients are given, so that it stays free across a restart."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Client:
    """A page's requests, without the page."""

    def __init__(self, port, secure=False):
        self.port, self.secure, self.cookie = port, secure, ""

    def open(self, method, path, body=None, **headers):
        if self.secure:
            unverified = ssl._create_unverified_context()
            link = http.client.HTTPSConnection("127.0.0.1", self.port, context=unverified)
        else:
            link = http.client.HTTPConnection("127.0.0.1", self.port)
        link.timeout = PATIENCE_SECONDS
        usual = {"Content-Type": "application/json", "Cookie": self.cookie, "Connection": "close"}
        usual |= {name.replace("_", "-"): value for name, value in headers.items()}
        content = body if isinstance(body, bytes | None) else json.dumps(body)
        link.request(method, path, content, usual)
        return link.getresponse()

    def ask(self, method, path, body=None, **headers):
        response = self.open(method, path, body, **headers)
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        text = response.read().decode()
        is_json = response.headers.get_content_type() == "application/json"
        return SimpleNamespace(
            status=response.status,
            headers=response.headers,
            text=text,
            json=json.loads(text) if is_json else None,
        )

    def do(self, method, path, pin="", **body):
        """For a request that must succeed."""
        answer = self.ask(method, path, body or None, Handsay_Pin=pin)
        assert answer.status == 200, answer.text
        return answer.json

    def post(self, path, pin="", **body):
        return self.do("POST", path, pin, **body)

    def messages(self, query=""):
        return self.do("GET", f"/api/messages{query}")["messages"]

    def texts(self, query=""):
        return [message["text"] for message in self.messages(query)]

    def events(self, **headers):
        return events_in(self.open("GET", "/api/events", **headers))

    def state(self, wanted):
        return next(data for name, data in self.events() if name == wanted)

    def alerts(self):
        return [(alert["label"], alert["state"]) for alert in self.state("alerts")["alerts"]]


class Script:
    """Stands in for the reader, where a test needs an exact doubt."""

    def __init__(self):
        self.state, self.tokens, self.draft = MotionState.ABSENT, (), ()

    def read(self, pose):
        tokens, self.tokens = self.tokens, ()
        return Reading(self.state, tokens, self.draft)

    def finish(self):
        tokens, self.tokens, self.draft = self.tokens + self.draft, (), ()
        return Reading(MotionState.ABSENT, tokens)


class Rig:
    """Time moves only as frames are played, unless `real_time` is set."""

    def __init__(self, folder, profile=Profile.HOME, real_time=False, settings=None, **web):
        web = WebSettings(**{"port": free_port(), "phone_port": free_port(), **web})
        self.settings = replace(settings or Settings(), box=BoxSettings("Ward", profile), web=web)
        self.folder, self.real_time, self.now = folder, real_time, 1000.0
        self.start()

    def start(self):
        self._stack, self._frames, self._script = ExitStack(), SimpleQueue(), None
        self._idle = Landmarks(0.0)
        graph = assembled(self.settings, self.folder, clock=lambda: self.now)
        self.box = self._stack.enter_context(graph)
        self.port = self._stack.enter_context(serving(self.box))
        self.desk = Client(self.port)
        loop = threading.Thread(target=self.box.pipeline.run, args=(self._source(),), daemon=True)
        loop.start()
        self._stack.callback(loop.join, PATIENCE_SECONDS)
        self._stack.callback(self._frames.put, None)

    def stop(self):
        self._stack.close()

    def restart(self):
        self.stop()
        self.start()

    def stranger(self):
        return Client(self.settings.web.phone_port, not self.settings.web.plain_http)

    def pair(self, name="Nurse", role=Role.PHONE):
        client = self.stranger()
        client.post("/api/pair", code=self.box.pairing.new_code(role), name=name)
        return client

    def play(self, frames):
        """Returns once they have been through the loop. Their times count from now."""
        done = Future()
        self._frames.put((list(frames), done))
        done.result(PATIENCE_SECONDS)
        self.box.history.published()
        self.box.alarm.published()

    def wait(self, seconds, face=True):
        head = FACE if face else absent(3)
        self.play(Landmarks(at, head=head) for at in np.arange(0, seconds, 0.1).tolist())

    def scripted(self):
        if self._script is None:
            self._script = Script()
            self.box.pipeline.ask(lambda desk: desk.stages.deliver((self._script, Mode.AUTO)))
            self.wait(0.1)
        return self._script

    def sign(self, *glosses, lower=True):
        """Scripted. `A?B?C` is a doubtful A, whose alternatives are B and C."""
        script = self.scripted()
        for gloss in glosses:
            label, *others = gloss.split("?")
            rivals = tuple(Alternative(other, 0.1) for other in others if other)
            script.state = MotionState.MOVING
            self.wait(0.6)
            timing = self.now - 0.5, self.now
            token = Token(Kind.SIGN, label, *timing, 0.4 if others else 0.9, not others, rivals)
            script.tokens = (token,)
            self.wait(0.1)
        if lower:
            script.state = MotionState.ABSENT
            self.wait(0.1)

    def _source(self):
        before = time.monotonic()
        while True:
            try:
                if (order := self._frames.get(timeout=0.02)) is None:
                    return
            except Empty:
                self.now += (time.monotonic() - before) * self.real_time
                before = time.monotonic()
                yield replace(self._idle, time=self.now)
                continue
            (frames, done), start = order, self.now + 1 / 30
            for frame in frames:
                self.now, self._idle = start + frame.time, frame
                yield replace(frame, time=self.now)
            before = time.monotonic()
            done.set_result(None)
