/** An id that no other tab makes. `crypto.randomUUID` is missing on plain http. */
export function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * What the labeller did and the server has not acknowledged. It outlives the tab.
 *
 * Each action has an entry of its own, so that two tabs never overwrite each other's.
 */
export class Outbox {
  constructor(project) {
    this.prefix = `pyaclmoa outbox ${project} `;
  }

  add(action) {
    const order = (this.actions().at(-1)?.order ?? 0) + 1;
    const id = randomId();
    localStorage.setItem(this.prefix + id, JSON.stringify({ ...action, id, order }));
  }

  actions() {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(this.prefix))
      .map(([, text]) => JSON.parse(text))
      .sort((a, b) => a.order - b.order);
  }

  remove(actions) {
    for (const { id } of actions) localStorage.removeItem(this.prefix + id);
  }
}
