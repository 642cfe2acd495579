// The browser's end of the line to a kernel. screen.py is the other end, and explains it.
/* global clamp, element, nearest, ARROWS, Screen, Touches, Unpacker */

const MOST_IN_FLIGHT = 8;
const QUEUED = 70; // ms. An answer this much later than the quickest has stood in a queue.
const TOO_SLOW = 100; // ms. Pictures that take longer are not fetched ahead: a cell would wait.
const AHEAD = [1, -1, 2]; // stops, counted in the direction of the last move
const PAINTING = 30; // ms left to the browser, to paint one picture before it asks for the next
const KEPT_SCENES = 200;
const PATIENCE = 4000; // ms without an answer, before the reader is told
const WAKE = "choose Run ▸ Run All Cells.";
const NOTES = {
  stopped: `Python has stopped or restarted, so this picture cannot move. To wake it, ${WAKE}`,
  silent: `Python is not answering. It may be busy with a cell. If it has stopped, ${WAKE}`,
};

async function inflate(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

const keyOf = (at) => JSON.stringify(at, (_, v) => (v?.toPrecision ? v.toPrecision(9) : v));

class Line {
  views = new Set();
  sliders = new Map(); // their models, by name
  scenes = new Map(); // by key
  flying = new Map(); // by number
  moves = {}; // what the reader has done, which the kernel may not have heard yet
  unsent = {};
  attended = [];
  clicks = []; // buttons that wait their turn
  unpacker = new Unpacker();
  inbox = Promise.resolve();
  serial = -1;
  clock = 0; // counts requests and paintings, so that an old answer never covers a newer picture
  painted = 0;
  room = 3;
  quickest = Infinity;
  direction = 1;

  constructor(model) {
    this.model = model;
    this.receive(model.get("opening"));
    this.inbox.then(() => this.send({ hello: this.serial }));
    model.on("msg:custom", (_, [bytes]) => this.receive(bytes));
    for (const [name, id] of Object.entries(model.get("sliders"))) {
      model.widget_manager.get_model(id).then((slider) => this.link(name, slider));
    }
  }

  link(name, slider) {
    this.sliders.set(name, slider);
    const trait = slider.has("index") ? "index" : "value";
    slider.on(`change:${trait}`, (_, raw, options) => {
      if (!options.updated_view) delete this.moves[name];
      else this.move(name, trait === "index" ? this.stops[name][raw] : raw);
      if (options.updated_view) this.update();
    });
  }

  send(message) {
    try {
      this.model.send(message);
    } catch {
      this.note("stopped");
    }
  }

  receive(bytes) {
    const inflated = inflate(bytes);
    this.inbox = this.inbox.then(async () => this.hear(await inflated)).catch(console.error);
  }

  hear(message) {
    const lost = message.serial !== this.serial + 1;
    if (lost && !message.fresh) return this.greeted || this.greet();
    if (message.fresh) [this.unpacker, this.greeted] = [new Unpacker(), false];
    if (lost) [this.flying, this.pointing] = [new Map(), false];
    if (message.epoch !== this.epoch) this.scenes.clear();
    this.serial = message.serial;
    this.epoch = message.epoch;
    this.stops = message.stops ?? this.stops;
    this.at = message.at ?? this.at;
    this.unchecked ||= message.check;
    if (message.jumped) this.moves = { ...this.unsent };
    const scene = message.scene && this.unpacker.unpack(message.scene);
    const asked = this.flying.get(message.ask);
    if (asked) this.landed(message, asked, scene);
    else if (scene && message.at) this.keep(keyOf(message.at), scene);
    if (message.cell) this.answered(message);
    clearTimeout(this.alarm);
    this.alarm = null;
    if (this.flying.size) this.awaitAnswer();
    this.note(null);
    this.update();
    if (message.ping || lost) for (const button of this.clicks.splice(0)) button.click();
  }

  greet() {
    this.greeted = true;
    this.send({ hello: -1 });
  }

  landed({ ask, took }, asked, scene) {
    this.flying.delete(ask);
    const delay = performance.now() - asked.time;
    // A line's delay can change. A request that went alone stood in no queue, and measures it anew.
    this.quickest = Math.min(asked.alone ? Infinity : this.quickest, delay - took);
    const queued = delay - took > this.quickest + QUEUED;
    if (!asked.ahead) this.room = clamp(this.room + (queued ? -1 : 1), 1, MOST_IN_FLIGHT);
    this.slow = Math.min(took, this.took ?? 0) > TOO_SLOW;
    this.took = took;
    this.keep(asked.key, scene);
    if (!asked.ahead && ask > this.painted) this.paint(scene, ask);
  }

  keep(key, scene) {
    this.scenes.set(key, scene);
    if (this.scenes.size > KEPT_SCENES) this.scenes.delete(this.scenes.keys().next().value);
  }

  get target() {
    return { ...this.at, ...this.moves };
  }

  // Show the picture that the controls ask for, or send for it; with time to spare, fetch ahead.
  update() {
    const scene = this.scenes.get(keyOf(this.target));
    clearTimeout(this.rest);
    clearTimeout(this.spare);
    if (scene) this.paint(scene, ++this.clock);
    else if (this.flying.size < this.room) this.ask(this.target, false);
    for (const view of this.views) view.frame.ariaBusy = !scene;
    const idle = scene && !this.flying.size && !this.slow && !document.hidden;
    if (idle) this.spare = setTimeout(() => this.fetchAhead(), PAINTING);
    if (scene && this.unchecked) this.rest = setTimeout(() => this.check(), 150);
  }

  ask(at, ahead) {
    const key = keyOf(at);
    if ([...this.flying.values()].some((asked) => asked.key === key)) return;
    this.flying.set(++this.clock, { key, ahead, alone: !this.flying.size, time: performance.now() });
    this.send({ ask: this.clock, at, ahead });
    this.awaitAnswer();
  }

  fetchAhead() {
    for (const step of AHEAD) {
      for (const track of this.attended.at(-1)?.tracks ?? []) {
        const [stops, now] = [track.stops ?? this.stops[track.control], this.number(track)];
        const stop = stops[nearest(stops, (s) => Math.abs(s - now)) + step * this.direction];
        const at = { ...this.target, [track.control]: this.withNumber(track, stop) };
        if (stop !== undefined && !this.scenes.has(keyOf(at))) return this.ask(at, true);
      }
    }
  }

  check() {
    this.unchecked = false;
    this.send({ check: true });
  }

  // A slider holds its last value back until the kernel has had the one before, and a click would
  // overtake it. So a click after moves that the kernel has not heard waits for one answer.
  clicked(button, event) {
    if (event.isTrusted && (this.clicks.length || keyOf(this.target) !== keyOf(this.at))) {
      event.stopPropagation();
      this.clicks.push(button);
      this.send({ ping: true });
    }
    if (!button.matches(".mod-primary")) this.awaitAnswer(); // a task may rightly take long
  }

  // If the kernel stays silent, say so, and start afresh once it speaks: a message may be lost.
  awaitAnswer() {
    this.alarm ??= setTimeout(() => {
      this.note("silent");
      this.greet();
    }, PATIENCE);
  }

  note(which) {
    for (const view of this.views) view.note.textContent = NOTES[which] ?? "";
  }

  paint(scene, clock) {
    this.painted = clock;
    if (scene === this.scene) return;
    this.scene = scene;
    if (!scene.error) this.drawn = scene;
    for (const view of this.views) view.show(scene);
    if (this.pointer?.cursor) this.point(this.pointer);
  }

  move(name, value) {
    this.direction = Math.sign(value - this.target[name]) || this.direction;
    this.moves[name] = value;
  }

  // What the handles and panels of touch.js call.

  number({ control, part }) {
    return this.target[control][part] ?? this.target[control];
  }

  withNumber({ control, part }, number) {
    return this.target[control].with?.(part, number) ?? number;
  }

  drag(changes) {
    for (const [track, stop] of changes) {
      const [name, slider] = [track.control, this.sliders.get(track.control)];
      if (stop === this.number(track)) continue;
      this.move(name, this.withNumber(track, stop));
      if (!slider) this.unsent[name] = this.moves[name];
      const moved = slider?.has("index") ? { index: track.stops.indexOf(stop) } : { value: stop };
      slider?.set(moved, { updated_view: this });
      slider?.save_changes();
    }
    this.update();
  }

  release() {
    if (Object.keys(this.unsent).length) this.send({ move: this.unsent });
    this.unsent = {};
  }

  toggle(name, index) {
    this.send({ toggle: name, index });
    this.awaitAnswer();
  }

  attend(control, left) {
    const k = this.attended.lastIndexOf(left);
    if (k >= 0) this.attended.splice(k, 1);
    if (control) this.attended.push(control);
    this.update();
  }

  point(panel) {
    this.pointer = panel;
    this.pointAgain = this.pointing;
    if (!this.pointing) this.send({ point: panel.about.id, cell: panel.cursor });
    this.pointing = true;
  }

  answered(message) {
    this.pointing = false;
    if (message.point === this.pointer?.about.id) this.pointer.answer(message);
    if (this.pointAgain && this.pointer.cursor) this.point(this.pointer);
  }
}

// Whether a key works the control that has the focus, and so must not work the page as well.
function isOurs({ key, target, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return false;
  if (key === "Enter") return !shiftKey;
  if (key === " ") return !target.closest(".reveal") || target.matches(".kernelviz-picks, input");
  const steers = !target.matches("button, [type=checkbox]");
  return steers && (key in ARROWS || key === "Home" || key === "End");
}

// Listen at the window, where we come before Jupyter: the sliders are not inside our element.
function watch(line, model, signal) {
  const boxOf = (event) => event.target.closest?.(`.of-${model.get("name")}`);
  const listen = (type, listener) =>
    addEventListener(type, (e) => boxOf(e) && listener(e, boxOf(e)), { capture: true, signal });
  for (const [name, id] of Object.entries(model.get("sliders"))) {
    const slider = { tracks: [{ control: name }] };
    const crosses = (e) => e.target.closest(`.of-${id}`) && !e.relatedTarget?.closest(`.of-${id}`);
    for (const [enter, leave] of [["focusin", "focusout"], ["pointerover", "pointerout"]]) {
      listen(enter, (event) => crosses(event) && line.attend(slider));
      listen(leave, (event) => crosses(event) && line.attend(null, slider));
    }
  }
  listen("pointerdown", (event, box) => {
    box.toggleAttribute("data-prevent-swipe", true);
    // A click on a slider would leave the focus, and so the arrow keys, with the notebook.
    const handle = event.target.closest(".noUi-target")?.querySelector(".noUi-handle");
    if (handle) setTimeout(() => handle.focus({ preventScroll: true }));
  });
  listen("click", (event) => {
    const button = event.target.closest(".kernelviz-presets button");
    if (button) line.clicked(button, event);
  });
  listen("keydown", (event, box) => {
    const stop = (bubbling) => bubbling === event && event.stopPropagation();
    if (event.target.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event))) {
      box.addEventListener("keydown", stop, { once: true });
    } else if (event.key.startsWith("Page") && box.closest(".reveal")) {
      event.stopPropagation(); // a presenter's clicker turns the slide, and leaves the slider alone
      box.parentElement.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  });
}

export default () => {
  let line;
  return {
    async initialize({ model }) {
      line = new Line(model);
      await line.inbox;
    },

    render({ model, el }) {
      const screen = new Screen(el);
      const touches = new Touches(screen, line);
      const note = element("div", "kernelviz-note", screen.frame);
      note.setAttribute("role", "status");
      element("div", "kernelviz-note kernelviz-stopped", screen.frame).textContent = NOTES.stopped;
      const show = (scene) => {
        screen.paint(scene);
        if (!scene.error) touches.show(scene.touches);
      };
      const [view, closing] = [{ note, show, frame: screen.frame }, new AbortController()];
      line.views.add(view);
      show(line.drawn);
      show(line.scene);
      watch(line, model, closing.signal);
      return () => {
        line.views.delete(view);
        line.attended = [];
        closing.abort();
      };
    },
  };
};
