// Server-sent events that notice silence and reconnect.

const SILENT_MS = 3500; // The server sends something every second.
const RETRY_MS = 1000;

// Open while `wanted()`. Gives a function to call when that may have changed.
export function follow(url, { names, heard, lost, wanted }) {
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
    source = null;
    clearTimeout(timer);
    if (!wanted()) return;
    source = new EventSource(url);
    source.onerror = fail;
    for (const name of names) {
      source.addEventListener(name, (event) => {
        after(SILENT_MS, fail);
        heard(name, JSON.parse(event.data));
      });
    }
    after(SILENT_MS, fail);
  }

  function reconsider() {
    if (wanted() !== Boolean(source)) connect();
  }

  // iOS ends a sleeping page's stream without an error, so one that looks open is not trusted.
  document.addEventListener("visibilitychange", () => (document.hidden ? reconsider() : connect()));
  window.addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
  return reconsider;
}
