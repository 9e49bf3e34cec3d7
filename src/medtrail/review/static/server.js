// Talking to the server.

export const settings = JSON.parse(document.getElementById("settings").textContent);
const token = new URLSearchParams(location.search).get("token");

/** A request that failed. `answer` is what is saved, if the server sent that along. */
export class Refusal extends Error {
  constructor(message, answer) {
    super(message);
    this.answer = answer;
  }
}

const GONE = "The server is not answering. All that you see is saved. Start it again, and open the new address.";

export async function post(name, body) {
  const headers = { "Content-Type": "application/json", "X-Medtrail-Token": token };
  let response, reply;
  try {
    response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
    reply = await response.json();
  } catch {
    throw new Refusal(GONE);
  }
  if (!response.ok) throw new Refusal(reply.error, reply.answer);
  return reply;
}

export const addressOf = (path) => `${path}?token=${encodeURIComponent(token)}`;
