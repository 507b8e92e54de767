/** The server's reason for a refusal. A status of 0 means that it was not reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get mayPass() {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

export class Api {
  /** A link carries its token after the #, which browsers send to no server. */
  constructor(storage, name) {
    this.storage = storage;
    this.key = `pyaclmoa ${location.pathname} ${name}`;
    this.takeTokenFromLink();
    addEventListener("hashchange", () => this.takeTokenFromLink() && location.reload());
  }

  get token() {
    return this.storage.getItem(this.key) ?? "";
  }

  set token(token) {
    this.storage.setItem(this.key, token.replace(/[^!-~]/g, ""));
  }

  takeTokenFromLink() {
    const link = location.hash.match(/^#token=(.+)/);
    if (link) {
      this.token = link[1];
      history.replaceState(null, "", location.pathname);
    }
    return Boolean(link);
  }

  async call(method, path, body, options) {
    const response = await this.send(method, path, body, options);
    return response.status === 204 ? null : response.json().catch(unreached);
  }

  async send(method, path, body, options) {
    const response = await fetch(`api/${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.token}` },
      body: body instanceof Blob ? body : JSON.stringify(body),
      ...options,
    }).catch(unreached);
    if (!response.ok) {
      const reply = await response.json().catch(() => ({}));
      throw new Refusal(response.status, reply.detail ?? `The server said ${response.status}.`);
    }
    return response;
  }
}

function unreached() {
  throw new Refusal(0, "The server cannot be reached.");
}
