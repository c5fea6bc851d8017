// The desk page. Each module looks after its own part of it.

import "./awake.js";
import "./desk/alerts.js";
import "./desk/board.js";
import "./desk/controls.js";
import "./desk/countdown.js";
import "./desk/guide.js";
import "./desk/keyboard.js";
import "./desk/lesson.js";
import "./desk/owner.js";
import "./desk/preview.js";
import "./desk/stage.js";
import "./desk/status.js";
import "./desk/visit.js";
import "./editor.js";
import { connect } from "./live.js";

// A browser allows six connections to the box, and each desk page takes two: a hidden one rests.
connect(() => !document.hidden);
