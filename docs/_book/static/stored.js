// Controls over the scenes of stored.py, which explains bases and lines. The picture is the
// notebooks' own Screen. Nothing is loaded until the reader reaches for a control.
/* global Screen, Unpacker */

// By a script, since a page that is opened from a folder may not fetch.
async function loadBase(address) {
  const script = Object.assign(document.createElement("script"), { src: address });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  script.remove();
  const bytes = Uint8Array.from(atob(script.dataset.base), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const [base, unpacker] = [await new Response(stream).json(), new Unpacker()];
  for (const stop of [base.here, ...Object.values(base.lines).flat()]) stop.scene = unpacker.unpack(stop.scene);
  return base;
}

class Stored {
  bases = new Map();
  queue = Promise.resolve();
  waiting = 0;
  moved = null; // the control that has left the base

  constructor(form) {
    this.form = form;
    this.figure = form.parentElement;
    this.status = this.figure.querySelector("[role=status]");
    for (const type of ["pointerenter", "focusin"]) form.addEventListener(type, () => this.load(0).catch(() => {}), { once: true });
    form.addEventListener("input", ({ target: { name, value, max, length } }) => {
      this.then(() => this.move(name, value / (max ?? length - 1) || 0));
    });
    form.addEventListener("change", () => this.then(() => this.settle()));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.then(() => this.press(event.submitter));
    });
  }

  // The reader's actions take effect in their order, whichever has to wait for a file.
  then(action) {
    this.form.ariaBusy = ++this.waiting > 0;
    this.queue = this.queue
      .then(async () => (this.base ??= await this.load(0)))
      .then(action)
      .catch(() => {
        this.bases.clear();
        if (this.stop) this.show(this.stop);
        else this.form.reset();
        this.status.textContent = "The pictures could not be loaded. Try again.";
      })
      .finally(() => (this.form.ariaBusy = --this.waiting > 0));
  }

  load(number) {
    if (!this.bases.has(number)) this.bases.set(number, loadBase(`${this.form.dataset.scenes}-${number}.js`));
    return this.bases.get(number);
  }

  async go(number) {
    this.base = await this.load(number);
    this.moved = null;
    this.show(this.base.here);
  }

  async press(button) {
    if (button.name) {
      const last = this.base.lines[button.name].length - 1;
      await this.move(button.name, ((Number(button.value) + 1) % (last + 1)) / last);
      return this.settle();
    }
    const walk = JSON.parse(button.dataset.walk);
    const step = this.walking?.button === button ? (this.walking.step + 1) % walk.length : 0;
    await this.go(walk[step]);
    this.walking = { button, step };
    const more = step + 1 < walk.length ? " Press it again for the next." : "";
    this.status.textContent = walk.length > 1 ? `${button.textContent}, step ${step + 1} of ${walk.length}.${more}` : "";
  }

  // To this share of the control's range. If another has left the base, it goes to the nearest.
  async move(name, share) {
    if (this.moved !== name) this.status.textContent = "";
    if (this.moved && this.moved !== name) {
      const [moved, line] = [this.moved, this.base.lines[this.moved]];
      const far = (stop) => Math.abs(line.indexOf(stop) - line.indexOf(this.stop));
      const [nearest] = line.filter((stop) => stop.base !== null).sort((a, b) => far(a) - far(b));
      await this.go(nearest.base);
      this.status.textContent = `Back to ${nearest.shown[moved]}: the book has no picture with both of these moved.`;
    }
    const line = this.base.lines[name];
    [this.moved, this.walking] = [name, null];
    this.show(line[Math.round(share * (line.length - 1))]);
  }

  // A control that comes to rest at a base lets all the others move from there.
  async settle() {
    if (this.moved && this.stop.base !== null) await this.go(this.stop.base);
  }

  show(stop) {
    if (!this.screen) {
      this.screen = new Screen(this.figure);
      this.screen.paint(this.base.here.scene);
      this.figure.querySelector("img").replaceWith(this.screen.frame);
    }
    this.stop = stop;
    this.screen.paint(stop.scene);
    for (const [name, line] of Object.entries(this.base.lines)) {
      const input = this.form.querySelector(`[name="${name}"]`);
      if (input.type === "range") {
        input.max = line.length - 1;
        input.previousSibling.textContent = input.ariaValueText = stop.shown[name];
      } else if (input.options) {
        input.replaceChildren(...line.map(({ shown }, k) => new Option(shown[name], k)));
      }
      input.value = stop.at[name];
    }
  }
}

for (const form of document.querySelectorAll("form.stored")) new Stored(form);
