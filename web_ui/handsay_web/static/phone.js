// The caregiver's page. Each module looks after its own part of it.

import "./awake.js";
import "./editor.js";
import { connect } from "./live.js";
import "./phone/alerts.js";
import "./phone/history.js";
import "./phone/seen.js";
import "./phone/speech.js";
import "./phone/status.js";
import "./phone/talk.js";

// A hidden page listens on: where the browser lets it run, it can still sound the alarm.
connect(() => true);
