// Requests to the box. A failure is an Error with words for the user and a `status`.

const PATIENCE_MS = 10000;
const NO_ANSWER = "The box did not answer. Try again.";

const refusal = (words, status) => Object.assign(new Error(words), { status });

export async function api(method, path, body = {}, pin = "") {
  const reading = method === "GET";
  const headers = reading ? {} : { "Content-Type": "application/json" };
  if (pin) headers["Handsay-Pin"] = pin;
  const query = reading ? String(new URLSearchParams(body)) : "";
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  let response, answer;
  try {
    response = await fetch(`/api/${path}${query && "?"}${query}`, {
      method,
      headers,
      body: reading ? undefined : JSON.stringify(body),
      signal: giveUp.signal,
    });
    answer = JSON.parse((await response.text()) || "{}");
  } catch {
    throw refusal(NO_ANSWER, 0);
  }
  if (response.status === 401) {
    history.replaceState(null, "", "/#unpaired");
    location.reload(); // The box now answers with the pairing page.
  }
  if (!response.ok) throw refusal(answer.error, response.status);
  return answer;
}
