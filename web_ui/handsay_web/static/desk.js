// The desk page: connects each stream to the part of the page that shows it.

import { showDraft, showSent } from "./draft.js";
import { loadMessages, showMessage } from "./messages.js";
import { clearPreview, showView } from "./preview.js";
import { showConnection, showHealth, showLamp } from "./status.js";
import { follow } from "./stream.js";

follow("/api/events", {
  events: {
    draft: showDraft,
    lamp: showLamp,
    health: showHealth,
    message(message) {
      if (showMessage(message)) showSent(message);
    },
  },
  async opened() {
    await loadMessages();
    showConnection("live");
  },
  lost: () => showConnection("lost"),
});

follow("/api/preview", { events: { view: showView }, lost: clearPreview });
