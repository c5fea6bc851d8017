// What a sign can be bound to, by the API's name for it.

export const ACTIONS = {
  call: "Call for help",
  undo: "Undo",
  clear: "Clear",
  send: "Send now",
  question: "Make it a question",
  mode: "Spell one message",
  pause: "Pause or resume",
  seen: "Say I saw the reply",
  remember: "Remember my correction",
};
