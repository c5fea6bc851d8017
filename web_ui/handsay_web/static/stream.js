// Server-sent events that notice silence, reconnect, and rest while the page is hidden.

const SILENT_MS = 3500; // The server sends something every second.
const RETRY_MS = 1000;

export function follow(url, { events, opened = () => {}, lost }) {
  let source, timer;

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function fail() {
    source.close();
    lost();
    after(RETRY_MS, connect);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    source = new EventSource(url);
    source.onopen = () => Promise.resolve(opened()).catch(fail);
    source.onerror = fail;
    for (const [name, show] of Object.entries(events)) {
      source.addEventListener(name, (event) => {
        after(SILENT_MS, fail);
        show(JSON.parse(event.data));
      });
    }
    after(SILENT_MS, fail);
  }

  document.addEventListener("visibilitychange", connect);
  window.addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
